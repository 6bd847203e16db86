"""Contests: their teams, and the way from open to settled."""
