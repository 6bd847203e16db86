"""Closing, archives and rewards."""

from chalicelib.boards.archive.amend import ArchiveAmender
from chalicelib.boards.archive.clean_up import ArchiveCleaner
from chalicelib.boards.archive.close_ranking import RankingCloser
from chalicelib.boards.archive.end_season import SeasonEnding
from chalicelib.boards.archive.grant import RewardGranter
from chalicelib.boards.archive.history import History
from chalicelib.boards.archive.notices import ClosingListener, PeriodClosed, RewardsGranted
from chalicelib.boards.archive.seal import PeriodSealer
from chalicelib.boards.archive.sealed_ranking import PagedRanking, SealedRanking
from chalicelib.boards.archive.service import PeriodCloser
from chalicelib.boards.archive.store.amendments import AmendmentStore
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.store.scan import ShardStreams
from chalicelib.boards.archive.winners import WinnerSelector
from chalicelib.boards.archive.write import ArchiveWriter
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking
from chalicelib.boards.rewards.service import Rewards
from chalicelib.boards.rewards.store import RewardStore
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.listeners import Listeners
from chalicelib.wiring.services import Services


class Periods:
    def __init__(self, services: Services) -> None:
        boards, table, queues, clock = (
            services.area(Boards),
            services.data_table,
            services.queues,
            services.clock,
        )
        catalog, players, chores = boards.catalog, boards.players, boards.chores
        self.listeners: list[ClosingListener] = [*services.area(Listeners).of_closing]

        self.archives = archives = ArchiveStore(table)
        self.amendments = AmendmentStore(table)
        reward_store = RewardStore(table)

        def sealed(board: Board, ranking: Ranking) -> SealedRanking:
            if board.live.hot_limit:
                return PagedRanking(boards.live_view(board, ranking), board.ordering.head_width)
            return ShardStreams(services.redis, board, ranking)

        self.rewards = Rewards(reward_store, players, clock)
        self.history = History(catalog, archives, reward_store, clock)
        self.season_ending = SeasonEnding(catalog, clock)
        self.sweeping = sweeping = ArchiveCleaner(
            catalog, archives, self.amendments, reward_store, chores, clock
        )
        self.amending = ArchiveAmender(
            catalog,
            boards.ledger,
            players,
            archives,
            self.amendments,
            sweeping,
            queues,
            chores,
            clock,
            services.area(Listeners).waking.on_amendment,
        )

        sealing = PeriodSealer(catalog, boards.integrity, boards.shards, boards.in_flight, queues, clock)
        ranking_closing = RankingCloser(
            sealing,
            sealed,
            archives,
            ArchiveWriter(sealed, archives, sweeping),
            WinnerSelector(sealed, boards.ledger, players, archives, sweeping, chores, clock),
            RewardGranter(archives, reward_store, players, self._tell_listeners),
            queues,
            clock,
            self._tell_listeners,
        )
        self.closing = PeriodCloser(
            catalog, sealing, ranking_closing, archives, boards.shards, queues, chores, clock
        )

    def on_ranking_change(self, change: RankingChange) -> None:
        self.amending.notice(change)
        self.closing.after_rebuild(change)

    def _tell_listeners(self, event: PeriodClosed | RewardsGranted) -> None:
        for listener in self.listeners:
            listener(event)
