"""Boards with a `hotLimit`: Redis holds the best of each ranking, and DynamoDB the rest, the tail.

Redis is a write-back cache. A write first loads its players from the tail, so it finds them *resident* and runs
as on any board. A keeper later moves them out again. A histogram counts what DynamoDB holds, and changes in the
same script as the residents do, so every entry is counted once at every moment. See docs/internals/features.md.
"""
