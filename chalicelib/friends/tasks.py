"""The task that keeps the index of followers equal to the friend lists."""

from chalicelib.backends.queues import Message


class IndexFollower(Message, frozen=True, tag="index-follower"):
    player_id: str
    # Of the friends who were added or removed.
    digests: list[bytes]
