"""The tasks that move entries to a tail, and delete one."""

from chalicelib.backends.queues import Message
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.models import Part


class EvictTail(Message, frozen=True, tag="tend-tail"):
    part: Part


class PurgeTail(Message, frozen=True, tag="purge-tail"):
    layout: Layout
    # `None` for all of the layout's rankings.
    ranking: str | None
    # The second pass, once no keeper can still be writing.
    last: bool


class PurgePart(Message, frozen=True, tag="purge-tail-part"):
    part: Part
    last: bool
