"""The tasks that check boards and rebuild them."""

from chalicelib.backends.queues import Message
from chalicelib.boards.model.board import Layout


class RebuildPiece(Message, frozen=True, tag="rebuild-piece"):
    board: str
    uid: str
    layout: Layout
    piece: int
