"""The tasks that move entries to a tail, and that delete one."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.models import Part


class EvictTail(Task, frozen=True, tag="tend-tail"):
    queue = Queue.BULK
    part: Part


class PurgeTail(Task, frozen=True, tag="purge-tail"):
    layout: Layout
    # `None` for all of the layout's rankings.
    ranking: str | None
    # Set for the second pass, which comes once no evictor can still be writing.
    last: bool


class PurgePart(Task, frozen=True, tag="purge-tail-part"):
    queue = Queue.BULK
    part: Part
    last: bool
