"""Outbound events, published to SNS."""
