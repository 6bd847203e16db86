"""Rule sets: what they may say, and the points that they give."""
