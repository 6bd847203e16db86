"""The game and the harness that the fantasy suites share."""
