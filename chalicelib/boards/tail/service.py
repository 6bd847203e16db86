"""Writes to a layout that has a tail: the same writes as to any other, once their players are resident."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from chalicelib.backends.queues import Queue, Queues
from chalicelib.backends.redis import RedisClient
from chalicelib.boards.index.models import Applied, PlayerState, Replaced
from chalicelib.boards.index.store.writer import RankingWriter
from chalicelib.boards.model.board import Board, Layout
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, Ranking, is_sealed
from chalicelib.boards.model.submission import Submission
from chalicelib.boards.tail.evictor import Evictor
from chalicelib.boards.tail.models import Part
from chalicelib.boards.tail.store.items import TailItems
from chalicelib.boards.tail.store.pins import Pins
from chalicelib.boards.tail.tasks import EvictTail
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import RedisUnavailable, Unavailable

# With this many players waiting for a part's keeper, those who add to them stop to help.
OVERDUE = 10_000

_HELPING_TIME = 5 * SECOND
_WAITING_SECONDS = 0.5


class TieredWriter(RankingWriter):
    def __init__(
        self, redis: RedisClient, clock: Clock, items: TailItems, keeper: Evictor, queues: Queues
    ) -> None:
        super().__init__(redis, clock)
        self._items = items
        self._keeper = keeper
        self._queues = queues
        self._overdue: set[Part] = set()

    def rank_alltime(self, board: Board, submissions: Sequence[Submission]) -> None:
        if not board.live.hot_limit:
            return super().rank_alltime(board, submissions)
        with self._resident(board, board.live, ((s.player_id, (GLOBAL_ALLTIME,)) for s in submissions)):
            return super().rank_alltime(board, submissions)

    def fan_out(
        self,
        board: Board,
        layout: Layout,
        submissions: Sequence[Submission],
        known_to_ledger: Collection[int],
    ) -> Applied:
        if not layout.hot_limit:
            return super().fan_out(board, layout, submissions, known_to_ledger)
        self.catch_up()
        still_open = {r for r in {r for s in submissions for r in s.rankings} if not is_sealed(board, r)}
        with self._resident(
            board, layout, ((s.player_id, still_open & set(s.rankings)) for s in submissions)
        ):
            return super().fan_out(board, layout, submissions, known_to_ledger)

    def replace(
        self, board: Board, layout: Layout, watch: dict[int, int], states: Sequence[PlayerState]
    ) -> Replaced:
        if not layout.hot_limit:
            return super().replace(board, layout, watch, states)
        # An erased player's items should not wait for a full batch.
        removing = any(None in state.standings.values() for state in states) and layout == board.live
        with self._resident(board, layout, ((s.player_id, s.standings) for s in states), urgent=removing):
            return super().replace(board, layout, watch, states)

    def catch_up(self) -> None:
        """Slows a bulk writer to its keepers' pace, or Redis would fill with what belongs in the tail."""
        if self._overdue and not self._keeper.tend(self._overdue.pop(), _HELPING_TIME):
            time.sleep(_WAITING_SECONDS)
        self._overdue.clear()

    @contextmanager
    def _resident(
        self,
        board: Board,
        layout: Layout,
        rankings_by_player: Iterable[tuple[str, Iterable[Ranking]]],
        urgent: bool = False,
    ) -> Iterator[None]:
        players: dict[tuple[int, Ranking], set[str]] = defaultdict(set)
        for player_id, rankings in rankings_by_player:
            shard = layout.shard_of(player_id)
            for ranking in rankings:
                players[shard, ranking].add(player_id)
        by_part: dict[Part, set[str]] = defaultdict(set)
        for (shard, ranking), player_ids in players.items():
            by_part[Part.of(board, layout, shard, ranking.name)] |= player_ids
        pins = Pins(self.redis, self._items, self.clock, by_part)
        try:
            pins.load(board.revision)
            yield
            backlogs = pins.written(urgent)
        except RedisUnavailable:  # The write may yet run, so the pins are left to expire.
            raise
        except Unavailable:
            pins.release()
            raise
        with suppress(Unavailable):  # The write stands. Pins expire, and the schedule calls keepers too.
            pins.release()
            self._queues.send(Queue.TASKS, [EvictTail(b.part) for b in backlogs if b.needs_keeper])
        self._overdue = {backlog.part for backlog in backlogs if backlog.players >= OVERDUE}
