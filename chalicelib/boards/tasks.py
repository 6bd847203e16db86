"""The tasks that several parts of `boards` schedule."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.model.board import Layout


class CheckBoard(Task, frozen=True, tag="check-board"):
    """Replays or rebuilds whatever Redis has lost of the board. It repeats while a rebuild or eviction lasts."""

    board: str


class DropLayout(Task, frozen=True, tag="drop-layout"):
    # If set, the layout is dropped only if this board has stopped using it. The change that frees it may have failed.
    board: str | None
    layout: Layout


class ConvertLedger(Task, frozen=True, tag="convert-ledger"):
    """Converts a ledger from format 1."""

    queue = Queue.BULK
    board: str
    uid: str
    # Unless it is final, it only moves the items, because release 0.1.0's functions may still be writing more.
    final: bool
    # The cursor: the partition being moved, and then the next player's position.
    partition: int = 0
    position: int = 0


class ForgetExpired(Task, frozen=True, tag="forget-expired"):
    """After an expiry, removes the old ids from the shards, and the old decisions and held scores from the table."""

    queue = Queue.BULK
    board: str
    uid: str
    cutoff: int
    # The cursor: the next player's position.
    position: int = 0


class PurgeBoard(Task, frozen=True, tag="purge-board"):
    queue = Queue.BULK
    board: str
    uid: str
    # The cursor: the ledger partition being deleted.
    partition: int = 0
