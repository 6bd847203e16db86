"""Matches: one ordered log each, and the stat lines that are a fold over it."""
