"""Contests: entering teams, locking, reading standings and settling."""
