"""The tasks that copy players to Redis."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task


class CopyPlayer(Task, frozen=True, tag="copy-player"):
    digest: bytes


class CopyPlayers(Task, frozen=True, tag="copy-players"):
    """Copies those of the partitions that Redis lacks."""

    queue = Queue.BULK
    partitions: list[int]
    # The cursor: the token under which the first partition's copy began, and the last player copied.
    attempt: str = ""
    after: str | None = None
