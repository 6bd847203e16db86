"""Connections in DynamoDB, and their subscriptions in Redis."""
