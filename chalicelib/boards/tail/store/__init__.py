"""A tail's items in DynamoDB, and what Redis keeps to count them."""
