"""Leaderboards and players."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from chalicelib.boards.admission import Admission
from chalicelib.boards.board import Board
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.cleanup import BoardCleanup, LayoutCleanup, PurgeBoard
from chalicelib.boards.closing.messages import PurgeArchives
from chalicelib.boards.entries import EntryMaker
from chalicelib.boards.fan_out import FanOut
from chalicelib.boards.integrity import Integrity
from chalicelib.boards.rankings import Ranking, is_archived, is_sealed
from chalicelib.boards.reading import Reading
from chalicelib.boards.rebuilding import Rebuilding
from chalicelib.boards.recomputing import Recomputing
from chalicelib.boards.recording import Recording
from chalicelib.boards.screening import Screening
from chalicelib.boards.submitting import Submitting
from chalicelib.boards.tickets import Tickets
from chalicelib.boards.views import LiveView, RankingView
from chalicelib.boards.watchdog import Watchdog
from chalicelib.boards.writes import Listener, RankingChange
from chalicelib.messages import Queue
from chalicelib.players.directory import Directory
from chalicelib.stores.chores import Chores
from chalicelib.stores.in_flight import InFlight
from chalicelib.stores.ledger import Ledger
from chalicelib.stores.players import PlayerStore
from chalicelib.stores.ranking_view import ShardedRanking
from chalicelib.stores.rate_meter import RateMeter
from chalicelib.stores.rebuild_progress import RebuildProgress
from chalicelib.stores.shards import Shards
from chalicelib.stores.witnesses import Witnesses
from chalicelib.wiring.listeners import Listeners
from chalicelib.wiring.services import Services
from chalicelib.wiring.tail import Tail

if TYPE_CHECKING:
    from chalicelib.wiring.closing import Periods


class Boards:
    """Building these objects opens no connection, so all are built at once."""

    def __init__(self, services: Services) -> None:
        self._services = services
        redis, table, queues, clock = services.redis, services.data_table, services.queues, services.clock

        self.records = services.records("board", Board)
        self.ledger = Ledger(services.ledger_table)
        self.players = PlayerStore(table, redis)
        self.chores = Chores(table, queues, clock)
        self._tail = services.area(Tail)
        self.shards = Shards(redis, self._tail.purging.forget)
        self.writer = self._tail.writer
        self.witnesses = Witnesses(table, clock)
        self.in_flight = InFlight(redis, clock)
        self.progress = RebuildProgress(table)

        self.directory = Directory(self.players, self.chores, queues, clock)
        self.catalog = Catalog(self.records, self.shards, queues, self.chores, clock)
        self.entries = EntryMaker(self.players)
        self.reading = Reading(self.catalog, self.view, self.entries, clock)

        self.tickets = Tickets(services.token_secret)
        screening = Screening(self.live_view, RateMeter(redis), self.tickets, clock)
        admission = Admission(self.catalog, self.players, screening, self.writer, self.ledger)
        self.submitting = Submitting(
            self.catalog, admission, queues, self.in_flight, self.writer, self.live_view, clock
        )

        self.recomputing = Recomputing(
            self.catalog, self.ledger, self.players, self.writer, self.witnesses, clock, self._tell_listeners
        )
        self.fan_out = FanOut(
            self.catalog,
            Recording(self.catalog, screening, self.ledger, self.chores, clock),
            self.players,
            self.writer,
            self.witnesses,
            self.recomputing,
            self.in_flight,
            self._tell_listeners,
        )

        self.integrity = Integrity(self.shards, self.witnesses, clock)
        self.rebuilding = Rebuilding(
            self.catalog,
            self.ledger,
            self.shards,
            self.writer,
            self.recomputing,
            self.integrity,
            self.progress,
            queues,
            clock,
            self._tell_listeners,
        )
        self.watchdog = Watchdog(self.catalog, self.integrity, self.rebuilding)
        self.layout_cleanup = LayoutCleanup(self.records, self.shards, self.progress)
        purgers: list[Callable[[PurgeBoard], None]] = [
            lambda task: queues.send(Queue.TASKS, [PurgeArchives(task.uid)])
        ]
        self.board_cleanup = BoardCleanup(
            self.records, self.ledger, self.in_flight, self.chores, clock, purgers
        )

    def live_view(self, board: Board, ranking: Ranking, *, for_readers: bool = False) -> LiveView:
        """A sealed ranking is counted exactly at any depth, which is too slow `for_readers` of a long tail."""
        in_redis = ShardedRanking(self._services.redis, board, ranking)
        if not board.live.hot_limit:
            return in_redis
        return self._tail.view(board, ranking, in_redis, exact=is_sealed(board, ranking) and not for_readers)

    def view(self, board: Board, ranking: Ranking) -> RankingView:
        if is_archived(board, ranking):
            return self._periods.history.view(board, ranking)
        return self.live_view(board, ranking, for_readers=True)

    @cached_property
    def _periods(self) -> "Periods":
        """Imported late, because that area is built on this one."""
        from chalicelib.wiring.closing import Periods

        return self._services.area(Periods)

    def _tell_listeners(self, change: RankingChange) -> None:
        for listener in self._listeners:
            listener(change)

    @cached_property
    def _listeners(self) -> list[Listener]:
        return [
            self._send_waiting_scores,
            *self._services.area(Listeners).of_rankings,
            self._periods.on_ranking_change,
        ]

    def _send_waiting_scores(self, change: RankingChange) -> None:
        """Scores that could not be screened without their board need not wait for the next schedule."""
        if change.rebuilt:
            self.chores.send_due()
