"""Players' profiles, bans and erasures, which apply to every board."""
