"""The tasks that check a board, and that free what a deleted board or a replaced layout leaves behind."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.model.board import Layout


class CheckBoard(Task, frozen=True, tag="check-board"):
    """Rebuilds the board if Redis has lost any of it. It repeats every minute while a rebuild or eviction lasts."""

    board: str


class DropLayout(Task, frozen=True, tag="drop-layout"):
    # If set, the layout is dropped only if this board has stopped using it. The change that frees it may have failed.
    board: str | None
    layout: Layout


class PurgeBoard(Task, frozen=True, tag="purge-board"):
    queue = Queue.BULK
    board: str
    uid: str
    # The cursor: the ledger partition being deleted.
    partition: int = 0
