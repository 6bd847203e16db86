"""Archives and amendments in DynamoDB, and the scan that reads a sealed ranking from Redis."""
