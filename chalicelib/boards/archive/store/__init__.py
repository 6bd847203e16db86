"""Archives and amendments in DynamoDB, and reading a sealed ranking from Redis."""
