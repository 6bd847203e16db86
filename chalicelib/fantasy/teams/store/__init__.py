"""Teams in DynamoDB, and columns in DynamoDB and Redis."""
