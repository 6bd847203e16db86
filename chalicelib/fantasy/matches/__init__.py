"""Matches. Each has one ordered log, from which its athletes' stats are computed."""
