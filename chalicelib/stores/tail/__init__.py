"""A tail in DynamoDB, and what Redis keeps to count it. `boards/tail` gives the design."""
