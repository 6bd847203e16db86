"""Closing a board's periods: all that have ended, however many schedules were missed.

Two instants on the board say how far it has come. Rankings that end by `sealed_until` hold still in Redis
while they are archived. Once all have been, `archived_until` follows: readers move over, and Redis is freed.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from chalicelib import telemetry
from chalicelib.boards.board import Board, IncompleteBoard, StaleBoard
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.closing.due import closing_horizon, grace, is_due
from chalicelib.boards.closing.messages import CloseBoard, CloseRanking
from chalicelib.boards.closing.ranking_closing import RankingClosing
from chalicelib.boards.closing.sealing import Sealing
from chalicelib.boards.rankings import Ranking, end_of, is_archived, is_sealed
from chalicelib.boards.writes import RankingChange
from chalicelib.clock import MINUTE, Clock
from chalicelib.errors import NotFound, RedisUnavailable
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.archives import Archives
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.queues import Queues
    from chalicelib.stores.shards import Shards

OVERDUE_AFTER = 15 * MINUTE

_FREE_AGAIN_SECONDS = 60


class Closing:
    def __init__(
        self,
        catalog: Catalog,
        sealing: Sealing,
        ranking_closing: RankingClosing,
        archives: Archives,
        shards: Shards,
        queues: Queues,
        chores: Chores,
        clock: Clock,
    ) -> None:
        self._catalog = catalog
        self._sealing = sealing
        self._ranking_closing = ranking_closing
        self._archives = archives
        self._shards = shards
        self._queues = queues
        self._chores = chores
        self._clock = clock

    def hand_out(self) -> None:
        """Each minute: a task for each board that has something to close."""
        now = self._clock.now()
        due = [board for board in self._catalog.all() if is_due(board, now)]
        self._queues.send(Queue.TASKS, [CloseBoard(board.name, board.uid) for board in due])
        telemetry.count("OverduePeriods", sum(self._overdue(board, now) for board in due))

    def after_rebuild(self, change: RankingChange) -> None:
        """Closing waits for a rebuild, and a rebuild can bring back rankings that were archived meanwhile."""
        board = change.board
        if change.rebuilt and (board.archived_until or is_due(board, self._clock.now())):
            self._queues.send(Queue.TASKS, [CloseBoard(board.name, board.uid)])

    def close_board(self, task: CloseBoard) -> None:
        with _unless_gone_or_rebuilding():
            board = self._catalog.require(task.board, task.uid)
            self._sealing.require_steady(board)
            self._free(board)
            board = self._sealing.seal(board, task)
            self._queues.send(Queue.TASKS, self._waiting_tasks(board))
            self._finish(board)

    def close_ranking(self, task: CloseRanking) -> None:
        with _unless_gone_or_rebuilding():
            board = self._catalog.require(task.board, task.uid)
            if not is_archived(board, task.ranking) and self._ranking_closing.close(board, task):
                self._finish(self._catalog.require(task.board, task.uid))

    def _waiting_tasks(self, board: Board) -> list[CloseRanking]:
        sealed, now = self._sealed(board), self._clock.now()
        archives = self._archives.get_many(board.uid, sealed)
        taken = {archive.ranking for archive in archives if archive.closed_at or archive.busy_until > now}
        return [CloseRanking(board.name, board.uid, ranking) for ranking in sealed if ranking not in taken]

    def _finish(self, board: Board) -> None:
        """Does nothing until every sealed ranking is closed."""
        if board.sealed_until <= board.archived_until:
            return
        self._shards.announce(board.live, board.revision)
        # Those sent last finish last, so looking from the end usually takes one read.
        for ranking in reversed(self._sealed(board)):
            archive = self._archives.get(board.uid, ranking)
            if archive is None or archive.closed_at is None:
                return
        self._sealing.require_steady(board)  # Or the list of rankings may have lacked some.

        def archived(current: Board) -> dict[str, Any]:
            until = max(current.archived_until, board.sealed_until)
            return {"archived_until": until, "seasons": current.seasons and current.seasons.shortened(until)}

        self._chores.add(Queue.TASKS, [CloseBoard(board.name, board.uid)], _FREE_AGAIN_SECONDS)
        self._free(self._catalog.change(board, archived))

    def _free(self, board: Board) -> None:
        self._shards.announce(board.live, board.revision)  # Turns away readers who still look in Redis.
        self._shards.free(board.live, [r for r in self._shards.rankings(board.live) if is_archived(board, r)])

    def _sealed(self, board: Board) -> list[Ranking]:
        """And not archived yet, oldest first."""
        held = self._shards.rankings(board.live)
        sealed = [
            ranking for ranking in held if is_sealed(board, ranking) and not is_archived(board, ranking)
        ]
        return sorted(sealed, key=lambda ranking: (end_of(board, ranking), ranking.name))

    def _overdue(self, board: Board, now: int) -> int:
        if not board.has_scores or closing_horizon(board, now - OVERDUE_AFTER) <= board.archived_until:
            return 0
        if board.building is None:
            with suppress(RedisUnavailable):
                ends = (end_of(board, ranking) for ranking in self._shards.rankings(board.live))
                return sum(board.archived_until < end <= now - grace(board) - OVERDUE_AFTER for end in ends)
        return 1  # Redis can't say how many.


def _unless_gone_or_rebuilding() -> suppress:
    """Nothing is lost by stopping: the schedule hands out whatever is still due."""
    return suppress(NotFound, StaleBoard, IncompleteBoard)
