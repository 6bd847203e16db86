"""The tasks that check boards and rebuild them."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.model.board import Layout


class CheckAllBoards(Task, frozen=True, tag="check-all-boards"):
    """Runs only after a Redis node has lost data."""

    # The cursor: the name of the last board checked.
    after: str | None = None


class RebuildPiece(Task, frozen=True, tag="rebuild-piece"):
    """Loads one share of the ledger's partitions into a new layout."""

    queue = Queue.BULK
    board: str
    uid: str
    layout: Layout
    piece: int
    # The cursor: how many of those partitions are done, and the last item read from the next.
    partitions_done: int = 0
    after: str | None = None
