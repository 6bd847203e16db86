"""What the index calls for a layout with a `hotLimit`. It is the `Tail` of `index/models.py`."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache

from chalicelib.backends.redis import RedisClient
from chalicelib.backends.tasks.models import Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.index.models import LiveView, RankingsByPlayer
from chalicelib.boards.model.board import Board, Layout
from chalicelib.boards.model.rankings import Ranking
from chalicelib.boards.tail.evictor import Evictor
from chalicelib.boards.tail.models import LEASE, Part
from chalicelib.boards.tail.store.items import TailItems
from chalicelib.boards.tail.store.pins import Pins
from chalicelib.boards.tail.store.tiers import Tiers
from chalicelib.boards.tail.tasks import EvictTail, PurgePart, PurgeTail
from chalicelib.boards.tail.view import TieredRanking
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import RedisUnavailable, Unavailable

# With this many players of one part waiting for eviction, bulk writers stop to help.
OVERDUE = 10_000
_HELPING_TIME = 5 * SECOND
_WAITING_SECONDS = 0.5


@dataclass
class TailService:
    redis: RedisClient
    items: TailItems
    evictor: Evictor
    tasks: Tasks
    clock: Clock
    _overdue: set[Part] = field(init=False, default_factory=set)

    def view(self, board: Board, ranking: Ranking, hot: LiveView, *, exact: bool) -> LiveView:
        return TieredRanking(Tiers(self.redis, self.items, board, ranking), hot, board, exact)

    @contextmanager
    def resident(
        self, board: Board, layout: Layout, players: RankingsByPlayer, *, urgent: bool = False
    ) -> Iterator[None]:
        by_part: dict[Part, set[str]] = defaultdict(set)
        part_of = cache(lambda shard, ranking: Part.of(board, layout, shard, ranking.name))
        for player_id, rankings in players:
            shard = layout.shard_of(player_id)
            for ranking in rankings:
                by_part[part_of(shard, ranking)].add(player_id)
        pins = Pins(self.redis, self.items, self.clock, by_part)
        try:
            pins.load(board.revision)
            yield
            backlogs = pins.written(urgent)
        except RedisUnavailable:  # The write may still run, so the pins are left to expire.
            raise
        except Unavailable:
            pins.release()
            raise
        with suppress(Unavailable):  # The write is made. Pins expire, and `CheckBoard` starts evictions too.
            pins.release()
            self.tasks.run_soon(*(EvictTail(backlog.part) for backlog in backlogs if backlog.needs_eviction))
        self._overdue = {backlog.part for backlog in backlogs if backlog.players >= OVERDUE}

    def throttle(self) -> None:
        if self._overdue and not self.evictor.evict(self._overdue.pop(), _HELPING_TIME):
            time.sleep(_WAITING_SECONDS)
        self._overdue.clear()

    def evict_backlog(self, board: Board, layout: Layout) -> bool:
        parts = self.evictor.leases.with_backlog(board, layout)
        self.tasks.ensure(*map(EvictTail, parts))
        return bool(parts)

    def delete(self, layout: Layout, ranking: str) -> None:
        self.evictor.leases.unlink(layout, [ranking])
        self._start_purge(layout, ranking)

    def delete_all(self, layout: Layout, rankings: Sequence[str]) -> None:
        self.evictor.leases.unlink(layout, rankings, whole_layout=True)
        self._start_purge(layout, None)

    def purge(self, task: PurgeTail) -> None:
        self.tasks.run_soon(
            *(PurgePart(part, task.last) for part in self.items.registered(task.layout, task.ranking))
        )

    def purge_part(self, task: PurgePart) -> Steps:
        yield from (task for _ in self.items.purge(task.part))
        if task.last:
            self.items.unregister(task.part)

    def _start_purge(self, layout: Layout, ranking: str | None) -> None:
        self.tasks.run_later(PurgeTail(layout, ranking, last=True), 2 * LEASE // SECOND)
        self.tasks.run_soon(PurgeTail(layout, ranking, last=False))
