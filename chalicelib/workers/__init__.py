"""The entry points for the queues and the schedule."""
