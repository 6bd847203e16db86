"""Files that can be played into a match."""
