"""Where fantasy scoring keeps things."""
