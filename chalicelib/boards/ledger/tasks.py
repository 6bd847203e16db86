"""The tasks that compact a board's ledger."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.ledger.store.segments import LogPartition


class FlushLog(Task, frozen=True, tag="flush-log"):
    queue = Queue.BULK
    board: str
    uid: str
    partition: LogPartition


class CompactLedger(Task, frozen=True, tag="compact-ledger"):
    """Plans jobs, does the small ones, and puts the output of finished ones in the manifest."""

    queue = Queue.BULK
    board: str
    uid: str


class WriteFiles(Task, frozen=True, tag="write-ledger-files"):
    """One share of a large job, which is named by its output."""

    queue = Queue.BULK
    board: str
    uid: str
    job: str
    share: int


class SweepLedger(Task, frozen=True, tag="sweep-ledger"):
    queue = Queue.BULK
    board: str
    uid: str


class DeleteSeenIds(Task, frozen=True, tag="delete-seen-ids"):
    """Deletes the item of each id, once the board's shards have id filters in their place."""

    queue = Queue.BULK
    board: str
    uid: str
    # The cursor.
    partition: int = 0
