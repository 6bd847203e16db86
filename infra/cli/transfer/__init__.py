"""Scores into a board from a file, and a ranking out to one."""
