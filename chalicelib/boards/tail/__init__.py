"""Boards with a `hotLimit`: Redis holds the best entries of each ranking, and DynamoDB holds the rest, the tail.

Redis is a write-back cache. A write pins its players and loads them from the tail, and then runs as on any board.
The evictor later moves the entries below the cutoff back to DynamoDB. A histogram counts them, and is replaced in
the script that removes them from Redis, so every entry is always counted once. See docs/internals/features.md.
"""
