"""Closing a board's periods: all that have ended, however many schedules were missed.

Two instants on the board say how far it has come. Rankings that end by `sealed_until` hold still in Redis
while they are archived. Once all have been, `archived_until` follows: readers move over, and Redis is freed.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chalicelib import telemetry
from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.archive.close_ranking import RankingCloser
from chalicelib.boards.archive.seal import PeriodSealer
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.tasks import CloseBoard, CloseRanking
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.model.board import Board, IncompleteBoard, StaleBoard
from chalicelib.boards.model.rankings import (
    Ranking,
    closing_horizon,
    end_of,
    grace,
    is_archived,
    is_due,
    is_sealed,
)
from chalicelib.clock import MINUTE, Clock
from chalicelib.errors import NotFound, RedisUnavailable

OVERDUE_AFTER = 15 * MINUTE

_FREE_AGAIN_SECONDS = 60


@dataclass
class PeriodCloser:
    catalog: Catalog
    sealing: PeriodSealer
    ranking_closing: RankingCloser
    archives: ArchiveStore
    shards: Shards
    queues: Queues
    chores: Chores
    clock: Clock

    def hand_out(self) -> None:
        """Each minute: a task for each board that has something to close."""
        now = self.clock.now()
        due = [board for board in self.catalog.all() if is_due(board, now)]
        self.queues.send(Queue.TASKS, [CloseBoard(board.name, board.uid) for board in due])
        telemetry.count("OverduePeriods", sum(self._overdue(board, now) for board in due))

    def after_rebuild(self, change: RankingChange) -> None:
        """Closing waits for a rebuild, and a rebuild can bring back rankings that were archived meanwhile."""
        board = change.board
        if change.rebuilt and (board.archived_until or is_due(board, self.clock.now())):
            self.queues.send(Queue.TASKS, [CloseBoard(board.name, board.uid)])

    def close_board(self, task: CloseBoard) -> None:
        with _unless_gone_or_rebuilding():
            board = self.catalog.require(task.board, task.uid)
            self.sealing.require_steady(board)
            self._free(board)
            board = self.sealing.seal(board, task)
            self.queues.send(Queue.TASKS, self._waiting_tasks(board))
            self._finish(board)

    def close_ranking(self, task: CloseRanking) -> None:
        with _unless_gone_or_rebuilding():
            board = self.catalog.require(task.board, task.uid)
            if not is_archived(board, task.ranking) and self.ranking_closing.close(board, task):
                self._finish(self.catalog.require(task.board, task.uid))

    def _waiting_tasks(self, board: Board) -> list[CloseRanking]:
        sealed, now = self._sealed(board), self.clock.now()
        archives = self.archives.get_many(board.uid, sealed)
        taken = {archive.ranking for archive in archives if archive.closed_at or archive.busy_until > now}
        return [CloseRanking(board.name, board.uid, ranking) for ranking in sealed if ranking not in taken]

    def _finish(self, board: Board) -> None:
        """Does nothing until every sealed ranking is closed."""
        if board.sealed_until <= board.archived_until:
            return
        self.shards.announce(board.live, board.revision)
        # Those sent last finish last, so looking from the end usually takes one read.
        for ranking in reversed(self._sealed(board)):
            archive = self.archives.get(board.uid, ranking)
            if archive is None or archive.closed_at is None:
                return
        self.sealing.require_steady(board)  # Or the list of rankings may have lacked some.

        def archived(current: Board) -> dict[str, Any]:
            until = max(current.archived_until, board.sealed_until)
            return {"archived_until": until, "seasons": current.seasons and current.seasons.shortened(until)}

        self.chores.add(Queue.TASKS, [CloseBoard(board.name, board.uid)], _FREE_AGAIN_SECONDS)
        self._free(self.catalog.change(board, archived))

    def _free(self, board: Board) -> None:
        self.shards.announce(board.live, board.revision)  # Turns away readers who still look in Redis.
        self.shards.free(board.live, [r for r in self.shards.rankings(board.live) if is_archived(board, r)])

    def _sealed(self, board: Board) -> list[Ranking]:
        """And not archived yet, oldest first."""
        held = self.shards.rankings(board.live)
        sealed = [
            ranking for ranking in held if is_sealed(board, ranking) and not is_archived(board, ranking)
        ]
        return sorted(sealed, key=lambda ranking: (end_of(board, ranking), ranking.name))

    def _overdue(self, board: Board, now: int) -> int:
        if not board.has_scores or closing_horizon(board, now - OVERDUE_AFTER) <= board.archived_until:
            return 0
        if board.building is None:
            with suppress(RedisUnavailable):
                ends = (end_of(board, ranking) for ranking in self.shards.rankings(board.live))
                return sum(board.archived_until < end <= now - grace(board) - OVERDUE_AFTER for end in ends)
        return 1  # Redis can't say how many.


def _unless_gone_or_rebuilding() -> suppress:
    """Nothing is lost by stopping: the schedule hands out whatever is still due."""
    return suppress(NotFound, StaleBoard, IncompleteBoard)
