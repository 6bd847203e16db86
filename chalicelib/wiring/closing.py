"""Closing, archives and rewards."""

from chalicelib.boards.board import Board
from chalicelib.boards.closing.amending import Amending
from chalicelib.boards.closing.archiving import Archiving
from chalicelib.boards.closing.closing import Closing
from chalicelib.boards.closing.granting import Granting
from chalicelib.boards.closing.history import History
from chalicelib.boards.closing.messages import ClosingListener, PeriodClosed, RewardsGranted
from chalicelib.boards.closing.ranking_closing import RankingClosing
from chalicelib.boards.closing.sealed import PagedRanking, SealedRanking
from chalicelib.boards.closing.sealing import Sealing
from chalicelib.boards.closing.season_ending import SeasonEnding
from chalicelib.boards.closing.sweeping import Sweeping
from chalicelib.boards.closing.winners import Winners
from chalicelib.boards.rankings import Ranking
from chalicelib.boards.rewards.claiming import Rewards
from chalicelib.boards.writes import RankingChange
from chalicelib.stores.amendments import Amendments
from chalicelib.stores.archives import Archives
from chalicelib.stores.rewards import RewardStore
from chalicelib.stores.sealed_ranking import ShardStreams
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

        self.archives = archives = Archives(table)
        self.amendments = Amendments(table)
        reward_store = RewardStore(table)

        def sealed(board: Board, ranking: Ranking) -> SealedRanking:
            if board.live.hot_limit:
                return PagedRanking(boards.live_view(board, ranking), board.ordering.head_width)
            return ShardStreams(services.redis, board, ranking)

        self.rewards = Rewards(reward_store, players, clock)
        self.history = History(catalog, archives, reward_store, clock)
        self.season_ending = SeasonEnding(catalog, clock)
        self.sweeping = sweeping = Sweeping(catalog, archives, self.amendments, reward_store, chores, clock)
        self.amending = Amending(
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

        sealing = Sealing(catalog, boards.integrity, boards.shards, boards.in_flight, queues, clock)
        ranking_closing = RankingClosing(
            sealing,
            sealed,
            archives,
            Archiving(sealed, archives, sweeping),
            Winners(sealed, boards.ledger, players, archives, sweeping, chores, clock),
            Granting(archives, reward_store, players, self._tell_listeners),
            queues,
            clock,
            self._tell_listeners,
        )
        self.closing = Closing(
            catalog, sealing, ranking_closing, archives, boards.shards, queues, chores, clock
        )

    def on_ranking_change(self, change: RankingChange) -> None:
        self.amending.notice(change)
        self.closing.after_rebuild(change)

    def _tell_listeners(self, event: PeriodClosed | RewardsGranted) -> None:
        for listener in self.listeners:
            listener(event)
