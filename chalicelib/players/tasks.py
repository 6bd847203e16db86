"""The tasks that copy players to Redis."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task


class CopyPlayer(Task, frozen=True, tag="copy-player"):
    digest: bytes


class CopyPlayers(Task, frozen=True, tag="copy-players"):
    """Copies each of `partitions` that Redis lacks."""

    queue = Queue.BULK
    partitions: list[int]
    # The cursor: the token from `begin_copy` for the first partition, and the last player copied.
    attempt: str = ""
    after: str | None = None
