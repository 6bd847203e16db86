"""The task that updates the index of followers after a friend list changes."""

from chalicelib.backends.tasks.models import Task


class IndexFollower(Task, frozen=True, tag="index-follower"):
    player_id: str
    # The digests of the friends who were added or removed.
    digests: list[bytes]
    # 0 in a task of release 0.1.0, which did not record the time.
    changed_at: int = 0
