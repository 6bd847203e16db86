"""A tail's items in DynamoDB, and its histogram, pins and lease in Redis."""
