"""Rule sets: their format, their validation and the points that they give."""
