"""Telling the outside what has changed: pushes to sockets, and events on a topic."""
