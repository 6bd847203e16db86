"""Leaderboards: ordering, periods, submitting, reading, closing and repair."""
