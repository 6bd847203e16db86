"""Rankings in Redis: reading, writing, checking and rebuilding them."""
