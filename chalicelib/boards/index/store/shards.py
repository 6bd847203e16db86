"""A board's shards in Redis: their keys, their state from `building` to `retired`, and whether they are intact.

All keys of a shard share the hash tag `{generation:shard}`, so one script can change all of its rankings.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from cachetools import TTLCache
from more_itertools import map_reduce, sliced

from chalicelib.backends.redis import KEY_PREFIX, RedisClient, Script, ScriptCall
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.index.models import Tail, Writes
from chalicelib.boards.index.store.receipts import LOST, WriteReceipt, WriteReceipts
from chalicelib.boards.model.board import Board, IncompleteBoard, Layout, ShardState, StaleBoard
from chalicelib.boards.model.rankings import Ranking
from chalicelib.boards.tasks import CheckBoard
from chalicelib.clock import Clock
from chalicelib.errors import RedisUnavailable

LUA = Path(__file__).parents[1] / "lua"
# Passed in place of a board's revision, for work that no change of settings can affect.
ANY_REVISION = 2**53
_SET_STATE = Script(LUA / "set_state.lua")
_CONFIRM = Script(LUA / "confirm.lua")
# Stored names. In bookkeeping.lua, "marks" is RECORDS and "rankings" is REGISTRY.
_BOOKKEEPING = ("state", "marks", "old-marks", "pending", "tombstones", "touched", "locks", "log", "rankings")
_PER_CALL = 500
_SECONDS_BETWEEN_CHECKS = 10


class ScriptResult(IntEnum):
    """Mirrors `shard.lua`."""

    OK = 0
    STALE = 1
    INCOMPLETE = 2


class Shard:
    def __init__(self, generation: str, index: int) -> None:
        self.prefix = f"{KEY_PREFIX}{{{generation}:{index}}}:"
        self.bookkeeping = [self.prefix + name for name in _BOOKKEEPING]
        self.state, *_, self.log, self.registry = self.bookkeeping

    def ranking_keys(self, name: str) -> tuple[str, str, str]:
        """The sort keys, the standings by player, and the distinct ties."""
        return f"{self.prefix}keys:{name}", f"{self.prefix}standings:{name}", f"{self.prefix}ties:{name}"


@lru_cache(maxsize=1024)
def shards_of(layout: Layout) -> list[Shard]:
    return [Shard(layout.generation, index) for index in range(layout.shards)]


def shard_script(*names: str) -> Script:
    """These files of `lua/`, after the functions that every script on a shard shares."""
    return Script(*(LUA / f"{name}.lua" for name in ("shard", *names)))


def checked_reply(reply: list[Any]) -> list[Any]:
    """A script's reply after its status, or the error that the status stands for."""
    if reply[0] == ScriptResult.STALE:
        raise StaleBoard
    if reply[0] == ScriptResult.INCOMPLETE:
        raise IncompleteBoard
    return reply[1:]


class Shards:
    def __init__(
        self,
        redis: RedisClient,
        receipts: WriteReceipts,
        tasks: Tasks,
        tail: Callable[[], Tail],
        clock: Clock,
    ) -> None:
        self.redis = redis
        self.receipts = receipts
        self.tasks = tasks
        self.tail = tail
        self._checks_requested: TTLCache[str, bool] = clock.cache(_SECONDS_BETWEEN_CHECKS, size=1024)

    def open(self, name: str, layout: Layout) -> None:
        """Creates a new board's empty shards. If Redis is down or loses them, the write receipt causes a rebuild."""
        with suppress(RedisUnavailable):
            self.set_state(layout, 1, [ShardState.MISSING], ShardState.READY)
        self.receipts.add(name, layout, _every_shard(layout))

    def set_revision(self, layout: Layout, revision: int) -> None:
        """From now on, scripts refuse callers who read the board before this revision."""
        self.redis.run_all([(_SET_STATE, [shard.state], [revision, ""]) for shard in shards_of(layout)])

    def set_state(self, layout: Layout, revision: int, old: Iterable[ShardState], new: ShardState) -> bool:
        """Changes the shards that are in an `old` state. Returns whether all are now in the `new` one."""
        arguments: list[str | int] = [revision, new.value, *(state.value for state in old)]
        replies = self.redis.run_all([(_SET_STATE, [shard.state], arguments) for shard in shards_of(layout)])
        return all(reply.decode() == new for reply in replies)

    def retire(self, layout: Layout) -> None:
        self.set_state(layout, 0, set(ShardState) - {ShardState.MISSING}, ShardState.RETIRED)

    def is_complete(self, board: Board) -> bool:
        complete = self.states(board.live) == {ShardState.READY}
        if not complete:
            self.request_check(board)
        return complete

    def request_check(self, board: Board) -> None:
        """Schedules a check of an incomplete board. The heartbeat does not notice if only one board's keys are lost."""
        if board.building is None and board.uid not in self._checks_requested:
            self._checks_requested[board.uid] = True
            self.tasks.run_later(CheckBoard(board.name))

    def states(self, layout: Layout) -> set[ShardState]:
        """Marks damaged any shard that has lost a write, and returns the states that the shards are then in."""
        writes = [write for receipt in self.receipts.pending(layout) for write in receipt.writes]
        return self._confirm({layout.generation: writes + _every_shard(layout)})[layout.generation]

    def states_of_idle(self, layouts: Sequence[Layout]) -> dict[Layout, set[ShardState]]:
        """Like `states`, but cheaper: it skips the unconfirmed receipts, which `confirm_receipts` checks."""
        states = self._confirm({layout.generation: _every_shard(layout) for layout in layouts})
        return {layout: states[layout.generation] for layout in layouts}

    def confirm_receipts(self, receipts: Iterable[WriteReceipt]) -> set[str]:
        """Returns the generations that have lost a write. The receipts may then be deleted."""
        writes: dict[str, Writes] = defaultdict(list)
        for receipt in receipts:
            writes[receipt.generation] += receipt.writes
        intact = {ShardState.READY, ShardState.BUILDING}
        lost = {generation for generation, states in self._confirm(writes).items() if not states <= intact}
        for generation, own in writes.items():
            newest = (
                {0: LOST}
                if generation in lost
                else {shard: number for shard, number in sorted(own) if number}
            )
            if newest:
                self.receipts.raise_confirmed(generation, newest)
        return lost

    def rankings(self, layout: Layout) -> set[Ranking]:
        """The rankings that have had an entry and have not been freed."""
        commands = [("ZRANGEBYSCORE", s.registry, "-inf", "+inf", "WITHSCORES") for s in shards_of(layout)]
        return {
            Ranking.named(name.decode(), int(float(ends_at)))
            for reply in self.redis.call_all(commands)
            for name, ends_at in zip(reply[::2], reply[1::2], strict=True)
        }

    def free(self, layout: Layout, rankings: Iterable[Ranking]) -> None:
        for ranking in rankings:
            self._unlink(layout, ranking.name)
            if layout.hot_limit:
                self.tail().delete(layout, ranking.name)
            self.redis.call_all([("ZREM", shard.registry, ranking.name) for shard in shards_of(layout)])

    def drop(self, layout: Layout) -> None:
        self.retire(layout)
        names = [ranking.name for ranking in self.rankings(layout)]
        for name in names:
            self._unlink(layout, name)
        if layout.hot_limit:
            self.tail().delete_all(layout, names)
        self.redis.call_all([("UNLINK", *shard.bookkeeping) for shard in shards_of(layout)])
        self.receipts.delete_confirmed(layout.generation)

    def _confirm(self, writes: Mapping[str, Writes]) -> dict[str, set[ShardState]]:
        """Asks Redis, by generation, for these writes and for the newest ones that were confirmed before."""
        confirmed = self.receipts.confirmed(writes)
        calls: list[tuple[str, ScriptCall]] = []
        for generation, own in writes.items():
            # Oldest first, because confirming a write trims entries over 20 minutes older from the shard's log.
            in_order = sorted([*own, *confirmed[generation].items()])
            for index, numbers in map_reduce(in_order, itemgetter(0), itemgetter(1)).items():
                shard = Shard(generation, index)
                calls += [
                    (generation, (_CONFIRM, [shard.state, shard.log], n)) for n in sliced(numbers, _PER_CALL)
                ]
        states: dict[str, set[ShardState]] = defaultdict(set)
        for some in sliced(calls, _PER_CALL):
            for (generation, _), reply in zip(
                some, self.redis.run_all(call for _, call in some), strict=True
            ):
                states[generation].add(ShardState(reply.decode()))
        return states

    def _unlink(self, layout: Layout, name: str) -> None:
        shards = shards_of(layout)
        self.redis.call_all(
            [
                *(("UNLINK", *s.ranking_keys(name)) for s in shards),
                *(("HDEL", s.state, f"updated:{name}") for s in shards),
            ]
        )


def _every_shard(layout: Layout) -> Writes:
    """Write 0 is confirmed by any shard that exists."""
    return [(shard, 0) for shard in range(layout.shards)]
