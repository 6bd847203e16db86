"""Boards with a `hotLimit`."""

from chalicelib.boards.board import Board
from chalicelib.boards.rankings import Ranking
from chalicelib.boards.tail.keeping import Keeper
from chalicelib.boards.tail.purging import Purging
from chalicelib.boards.views import LiveView
from chalicelib.stores.chores import Chores
from chalicelib.stores.tail.items import TailItems
from chalicelib.stores.tail.leases import Leases
from chalicelib.stores.tail.tiers import Tiers
from chalicelib.stores.tail.view import TieredRanking
from chalicelib.stores.tail.writer import TieredWriter
from chalicelib.stores.witnesses import Witnesses
from chalicelib.wiring.services import Services


class Tail:
    def __init__(self, services: Services) -> None:
        self._redis = redis = services.redis
        table, queues, clock = services.data_table, services.queues, services.clock

        self.items = TailItems(services.aws, f"{services.settings.resource_prefix}tail", clock)
        self.leases = Leases(redis, clock)
        self.keeper = Keeper(self.leases, self.items, Witnesses(table, clock), clock)
        self.writer = TieredWriter(redis, clock, self.items, self.keeper, queues)
        self.purging = Purging(self.items, queues, Chores(table, queues, clock), clock)

    def view(self, board: Board, ranking: Ranking, hot: LiveView, *, exact: bool) -> TieredRanking:
        return TieredRanking(Tiers(self._redis, self.items, board, ranking), hot, board, exact)
