"""Leaderboards and players."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue
from chalicelib.boards.archive.tasks import PurgeArchives
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.entries import EntryMaker
from chalicelib.boards.index.health import Integrity
from chalicelib.boards.index.models import LiveView, RankingChange, RankingListener, RankingView
from chalicelib.boards.index.rebuild import Rebuilder
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.index.service import RankingReader
from chalicelib.boards.index.store.progress import RebuildProgress
from chalicelib.boards.index.store.reader import ShardedRanking
from chalicelib.boards.index.store.receipts import WriteReceipts
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.index.watchdog import Watchdog
from chalicelib.boards.ingest.anti_cheat import AntiCheatChecks
from chalicelib.boards.ingest.fan_out import FanOut, Recording
from chalicelib.boards.ingest.service import ScoreSubmitter
from chalicelib.boards.ingest.store import InFlight, RateMeter
from chalicelib.boards.ingest.tickets import Tickets
from chalicelib.boards.ingest.validation import Admission
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking, is_archived, is_sealed
from chalicelib.boards.service import BoardCleanup, LayoutCleanup
from chalicelib.boards.tasks import PurgeBoard
from chalicelib.players.service import Players
from chalicelib.players.store import PlayerStore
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
        self.witnesses = WriteReceipts(table, clock)
        self.in_flight = InFlight(redis, clock)
        self.progress = RebuildProgress(table)

        self.directory = Players(self.players, self.chores, queues, clock)
        self.catalog = Catalog(self.records, self.shards, queues, self.chores, clock)
        self.entries = EntryMaker(self.players)
        self.reading = RankingReader(self.catalog, self.view, self.entries, clock)

        self.tickets = Tickets(services.token_secret)
        screening = AntiCheatChecks(self.live_view, RateMeter(redis), self.tickets, clock)
        admission = Admission(self.catalog, self.players, screening, self.writer, self.ledger)
        self.submitting = ScoreSubmitter(
            self.catalog, admission, queues, self.in_flight, self.writer, self.live_view, clock
        )

        self.recomputing = Recomputer(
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
        self.rebuilding = Rebuilder(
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
    def _listeners(self) -> list[RankingListener]:
        return [
            self._send_waiting_scores,
            *self._services.area(Listeners).of_rankings,
            self._periods.on_ranking_change,
        ]

    def _send_waiting_scores(self, change: RankingChange) -> None:
        """Scores that could not be screened without their board need not wait for the next schedule."""
        if change.rebuilt:
            self.chores.send_due()
