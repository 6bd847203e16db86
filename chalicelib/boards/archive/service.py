"""Closing a board's periods: all that have ended, however many schedules were missed.

A score schedules the closing of the rankings that it goes into, so a board with no scores has no task.

Two instants on the board say how far closing has come. Rankings that end by `sealed_until` take no more writes
while they are archived. Once all have been, `archived_until` follows: readers move over, and Redis is freed.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

from chalicelib.backends.tasks.models import RetryLater, Steps, TaskRecord
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.archive.close_ranking import RankingCloser
from chalicelib.boards.archive.seal import PeriodSealer
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.tasks import CloseBoard, CloseRanking, amendment_tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.model.board import Board, IncompleteBoard, StaleBoard
from chalicelib.boards.model.rankings import (
    Ranking,
    closing_horizon,
    closing_times,
    end_of,
    is_archived,
    is_due,
    is_sealed,
)
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.errors import NotFound, RedisUnavailable

OVERDUE_AFTER = 15 * MINUTE


@dataclass
class PeriodCloser:
    catalog: Catalog
    sealer: PeriodSealer
    ranking_closer: RankingCloser
    archives: ArchiveStore
    shards: Shards
    tasks: Tasks
    clock: Clock
    # The closing times that this process has stored, by board uid.
    _scheduled: LRUCache[tuple[str, int], bool] = field(init=False, default_factory=lambda: LRUCache(50_000))

    def on_ranking_change(self, change: RankingChange) -> None:
        """Schedules the closing of the open rankings that changed, and an amendment of the sealed ones."""
        board, rankings = change.board, change.rankings()
        if sealed := {ranking for ranking in rankings if is_sealed(board, ranking)}:
            players = {r: ids for r, ids in change.players_by_ranking().items() if r in sealed}
            self.tasks.run_soon(*amendment_tasks(board, players))
        now = self.clock.now()
        # A run for a time that has passed may be over, so such a time is asked for again.
        times = [
            t
            for t in closing_times(board, rankings - sealed)
            if t <= now or (board.uid, t) not in self._scheduled
        ]
        # Closing waits for a rebuild, and a rebuild can bring back rankings that were archived meanwhile.
        if change.rebuilt and (board.archived_until or is_due(board, now)):
            times.append(now)
        if times:
            self.tasks.run_at(CloseBoard(board.name, board.uid), *times)
            self._scheduled.update({(board.uid, instant): True for instant in times})

    def close_board(self, task: CloseBoard) -> None:
        with _retried_while_rebuilding():
            board = self.catalog.consistent(task.board, task.uid)
            self.sealer.require_complete(board)
            board = self._archive_sealed(board)
            if (sealed := self.sealer.seal(board, task)) != board:
                board = self._archive_sealed(sealed)
            if board.sealed_until > board.archived_until:
                raise RetryLater  # The last ranking to close also starts this task again.
            if times := closing_times(board, self._free_archived(board)):
                self.tasks.run_at(CloseBoard(board.name, board.uid), max(times[0], self.clock.now() + SECOND))

    def close_ranking(self, task: CloseRanking) -> Steps:
        with _retried_while_rebuilding():
            board = self.catalog.consistent(task.board, task.uid)
            if not is_archived(board, task.ranking):
                yield from self.ranking_closer.close(board, task)
                if self._all_closed(board):
                    self.tasks.run_soon(CloseBoard(task.board, task.uid))

    def count_overdue(self, due: Iterable[TaskRecord]) -> int:
        """The rankings that should have closed a while ago, among the boards of these tasks."""
        cutoff = self.clock.now() - OVERDUE_AFTER
        late = filter(None, (record.task_of_type(CloseBoard) for record in due if record.due <= cutoff))
        boards = filter(None, (self.catalog.find(task.board, task.uid) for task in late))
        return sum(self._overdue_on(board, cutoff) for board in boards)

    def _archive_sealed(self, board: Board) -> Board:
        """Starts closing the sealed rankings or, if all are closed, moves readers over to their archives."""
        if board.sealed_until <= board.archived_until:
            return board
        self.shards.set_revision(board.live, board.revision)
        sealed = self._sealed(board)
        closed = {
            archive.ranking for archive in self.archives.get_many(board.uid, sealed) if archive.closed_at
        }
        if unclosed := [ranking for ranking in sealed if ranking not in closed]:
            self.tasks.ensure(*(CloseRanking(board.name, board.uid, ranking) for ranking in unclosed))
            return board
        self.sealer.require_complete(board)  # Otherwise the list of rankings may have lacked some.

        def archived(current: Board) -> dict[str, Any]:
            until = max(current.archived_until, board.sealed_until)
            return {"archived_until": until, "seasons": current.seasons and current.seasons.shortened(until)}

        board = self.catalog.change(board, archived)
        self._free_archived(board)
        return board

    def _all_closed(self, board: Board) -> bool:
        """The rankings that were queued last finish last, so looking from the end usually takes one read."""
        archives = (self.archives.get(board.uid, ranking) for ranking in reversed(self._sealed(board)))
        return all(archive and archive.closed_at for archive in archives)

    def _free_archived(self, board: Board) -> set[Ranking]:
        """Returns the rankings that stay in Redis."""
        self.shards.set_revision(board.live, board.revision)  # Stops readers who still look in Redis.
        rankings = self.shards.rankings(board.live)
        archived = {ranking for ranking in rankings if is_archived(board, ranking)}
        if archived:
            self.shards.free(board.live, archived)
        return rankings - archived

    def _sealed(self, board: Board) -> list[Ranking]:
        """The rankings that are sealed and not yet archived, oldest first."""
        sealed = [
            r for r in self.shards.rankings(board.live) if is_sealed(board, r) and not is_archived(board, r)
        ]
        return sorted(sealed, key=lambda ranking: (end_of(board, ranking), ranking.name))

    def _overdue_on(self, board: Board, cutoff: int) -> int:
        if closing_horizon(board, cutoff) <= board.archived_until:
            return 0
        if board.building is None:
            with suppress(RedisUnavailable):
                ends = (end_of(board, ranking) for ranking in self.shards.rankings(board.live))
                return sum(board.archived_until < end <= cutoff - board.settings.grace for end in ends)
        return 1  # Redis can't say how many.


@contextmanager
def _retried_while_rebuilding() -> Iterator[None]:
    try:
        yield
    except NotFound:  # The board is deleted.
        return
    except (StaleBoard, IncompleteBoard):
        raise RetryLater from None
