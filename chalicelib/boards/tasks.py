"""The tasks that free what a deleted board, or a replaced layout, leaves behind."""

from chalicelib.backends.queues import Message
from chalicelib.boards.model.board import Layout


class DropLayout(Message, frozen=True, tag="drop-layout"):
    # Named when the task is left before the change, which may then never happen.
    board: str | None
    layout: Layout


class PurgeBoard(Message, frozen=True, tag="purge-board"):
    board: str
    uid: str
    partition: int = 0
