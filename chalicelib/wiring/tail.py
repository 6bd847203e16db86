"""Boards with a `hotLimit`."""

from chalicelib.backends.chores import Chores
from chalicelib.boards.index.models import LiveView
from chalicelib.boards.index.store.receipts import WriteReceipts
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking
from chalicelib.boards.tail.evictor import Evictor
from chalicelib.boards.tail.purge import TailPurger
from chalicelib.boards.tail.service import TieredWriter
from chalicelib.boards.tail.store.items import TailItems
from chalicelib.boards.tail.store.leases import Leases
from chalicelib.boards.tail.store.tiers import Tiers
from chalicelib.boards.tail.view import TieredRanking
from chalicelib.wiring.services import Services


class Tail:
    def __init__(self, services: Services) -> None:
        self._redis = redis = services.redis
        table, queues, clock = services.data_table, services.queues, services.clock

        self.items = TailItems(services.aws, f"{services.settings.resource_prefix}tail", clock)
        self.leases = Leases(redis, clock)
        self.keeper = Evictor(self.leases, self.items, WriteReceipts(table, clock), clock)
        self.writer = TieredWriter(redis, clock, self.items, self.keeper, queues)
        self.purging = TailPurger(self.items, queues, Chores(table, queues, clock), clock)

    def view(self, board: Board, ranking: Ranking, hot: LiveView, *, exact: bool) -> TieredRanking:
        return TieredRanking(Tiers(self._redis, self.items, board, ranking), hot, board, exact)
