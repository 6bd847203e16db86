"""Standings. Each version is recomputed in full from the points and published as an immutable snapshot."""
