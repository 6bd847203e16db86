"""The tasks that check boards and rebuild them."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.redis import ScanPosition
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.model.board import Layout


class CheckRedis(Task, frozen=True, tag="check-redis"):
    """The minute's check for lost writes, run early because a function had to connect to Redis again."""


class CheckAllBoards(Task, frozen=True, tag="check-all-boards"):
    """Runs only after a Redis node has lost data, or is ahead of the tables."""

    # If so, Redis may hold writes that the ledger lacks, and every board is rebuilt.
    redis_is_ahead: bool = False
    # The cursor: the name of the last board checked.
    after: str | None = None


class SweepLayouts(Task, frozen=True, tag="sweep-layouts"):
    """Runs only after a Redis node has lost data, or is ahead of the tables."""

    queue = Queue.BULK
    # The cursor: the node being scanned, and Redis's own cursor.
    position: ScanPosition | None = None


class RebuildPiece(Task, frozen=True, tag="rebuild-piece"):
    """Loads one range of players into a new layout."""

    queue = Queue.BULK
    board: str
    uid: str
    layout: Layout
    piece: int
