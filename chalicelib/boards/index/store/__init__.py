"""The Redis keys and scripts of rankings, and what DynamoDB keeps to check them."""
