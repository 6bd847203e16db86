"""What the fantasy suites share."""
