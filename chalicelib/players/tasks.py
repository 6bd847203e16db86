"""The tasks that copy players to Redis, and that list the sanctioned ones."""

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


class ListSanctioned(Task, frozen=True, tag="list-sanctioned"):
    """Lists the players whom release 0.1.0 banned or erased."""

    queue = Queue.BULK
    # The cursor.
    partition: int = 0
    after: str | None = None
