"""Follows a ranking and draws it, for `rankline watch`."""
