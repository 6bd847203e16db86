"""The tasks that close periods and keep their archives."""

from chalicelib.backends.queues import Message
from chalicelib.boards.model.rankings import Ranking


class CloseBoard(Message, frozen=True, tag="close-board"):
    board: str
    uid: str
    # How often it has been put back to wait for queued scores.
    waits: int = 0


class CloseRanking(Message, frozen=True, tag="close-ranking"):
    board: str
    uid: str
    ranking: Ranking
    # Of a ranking too large for one function: the piece of its archive to write.
    piece: int | None = None


class AmendArchives(Message, frozen=True, tag="amend-archives"):
    board: str
    uid: str
    rankings: list[Ranking]
    player_ids: list[str]
    # How often it has been put back to wait for its rankings to close.
    waits: int = 0


class SweepBlobs(Message, frozen=True, tag="sweep-blobs"):
    """Deletes whichever of a batch of blobs, and of those it was to replace, the archive does not use."""

    board: str
    uid: str
    ranking: Ranking
    batch: str
    count: int
    replaced: list[str]


class PurgeArchives(Message, frozen=True, tag="purge-archives"):
    uid: str
