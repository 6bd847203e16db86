"""The task that keeps the index of followers equal to the friend lists."""

from chalicelib.backends.tasks.models import Task


class IndexFollower(Task, frozen=True, tag="index-follower"):
    player_id: str
    # Of the friends who were added or removed, and when.
    digests: list[bytes]
    changed_at: int = 0
