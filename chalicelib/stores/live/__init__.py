"""Subscriptions, sockets and the events topic."""
