"""The tasks that close periods and keep their archives."""

from collections.abc import Mapping

from more_itertools import chunked, map_reduce

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking

_PLAYERS_PER_AMENDMENT = 250
_RANKINGS_PER_AMENDMENT = 20


class CloseBoard(Task, frozen=True, tag="close-board"):
    """Closes whichever of the board's periods have ended, and schedules itself for the next."""

    board: str
    uid: str
    # The cursor: how often it has waited for queued scores.
    waits: int = 0


class CloseRanking(Task, frozen=True, tag="close-ranking"):
    board: str
    uid: str
    ranking: Ranking
    # Set for a ranking too large for one function: the piece of its archive to write.
    piece: int | None = None


class AmendArchives(Task, frozen=True, tag="amend-archives"):
    board: str
    uid: str
    rankings: list[Ranking]
    player_ids: list[str]
    # The cursor: how often it has waited for its rankings to close.
    waits: int = 0


class SweepBlobs(Task, frozen=True, tag="sweep-blobs"):
    """Deletes the blobs that the archive does not use, among a batch and those that it was to replace."""

    queue = Queue.BULK
    board: str
    uid: str
    ranking: Ranking
    batch: str
    count: int
    replaced: list[str]


class PurgeArchives(Task, frozen=True, tag="purge-archives"):
    queue = Queue.BULK
    uid: str


def amendment_tasks(board: Board, players: Mapping[Ranking, set[str]]) -> list[AmendArchives]:
    """Rankings that concern the same players share a task, and so their reads of the ledger."""
    rankings_of = map_reduce(players, lambda ranking: tuple(sorted(players[ranking])))
    return [
        AmendArchives(board.name, board.uid, some_rankings, some_players)
        for player_ids, rankings in rankings_of.items()
        for some_rankings in chunked(rankings, _RANKINGS_PER_AMENDMENT)
        for some_players in chunked(player_ids, _PLAYERS_PER_AMENDMENT)
    ]
