"""A board's shards in Redis: their key names, and their life from `building` to `retired`.

All keys of a shard share the hash tag `{generation:shard}`, so one script can change all of its rankings.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from chalicelib.backends.dynamodb import chunks
from chalicelib.backends.redis import KEY_PREFIX, RedisClient, Script, ScriptCall
from chalicelib.boards.model.board import IncompleteBoard, Layout, ShardState, StaleBoard
from chalicelib.boards.model.rankings import Ranking

LUA = Path(__file__).parents[1] / "lua"
_SET_STATE = Script(LUA / "set_state.lua")
_CONFIRM = Script(LUA / "confirm.lua")
_BOOKKEEPING = ("state", "marks", "old-marks", "pending", "tombstones", "touched", "locks", "log", "rankings")
_PER_CALL = 500


class ShardStatus(IntEnum):
    """Mirrors `shard.lua`."""

    OK = 0
    STALE = 1
    INCOMPLETE = 2


class TailKeys(NamedTuple):
    """What a ranking has besides if its board has a `hotLimit`. `lua/tail/part.lua` describes them."""

    state: str
    histogram: str
    stored: str
    shadows: str
    claimed: str
    pins: str


class Shard:
    def __init__(self, generation: str, index: int) -> None:
        self._prefix = f"{KEY_PREFIX}{{{generation}:{index}}}:"
        self.bookkeeping = [self._prefix + name for name in _BOOKKEEPING]
        self.state, *_, self.log, self.registry = self.bookkeeping
        self.untended = self._prefix + "untended"

    def ranking_keys(self, name: str) -> tuple[str, str, str]:
        """The sort keys, the standings by player, and the distinct ties."""
        return f"{self._prefix}keys:{name}", f"{self._prefix}standings:{name}", f"{self._prefix}ties:{name}"

    def tail_keys(self, name: str) -> TailKeys:
        return TailKeys._make(f"{self._prefix}tail-{kind}:{name}" for kind in TailKeys._fields)


@lru_cache(maxsize=1024)
def shards_of(layout: Layout) -> list[Shard]:
    return [Shard(layout.generation, index) for index in range(layout.shards)]


def shard_script(*names: str) -> Script:
    """These files of `lua/`, after the functions that every script on a shard shares."""
    return Script(*(LUA / f"{name}.lua" for name in ("shard", *names)))


def payload(reply: list[Any]) -> list[Any]:
    """A script's reply after its status, or the error that the status stands for."""
    if reply[0] == ShardStatus.STALE:
        raise StaleBoard
    if reply[0] == ShardStatus.INCOMPLETE:
        raise IncompleteBoard
    return reply[1:]


@dataclass
class Shards:
    # `forget_tail` sees to what DynamoDB holds of one ranking or, without a name, of the whole layout.
    redis: RedisClient
    forget_tail: Callable[[Layout, str | None], None]

    def announce(self, layout: Layout, revision: int) -> None:
        """From now on, scripts refuse callers who read the board before this revision."""
        self.redis.run_all([(_SET_STATE, [shard.state], [revision, ""]) for shard in shards_of(layout)])

    def move(self, layout: Layout, revision: int, old: Iterable[ShardState], new: ShardState) -> bool:
        """Whether every shard is now in the `new` state."""
        arguments: list[str | int] = [revision, new.value, *(state.value for state in old)]
        replies = self.redis.run_all([(_SET_STATE, [shard.state], arguments) for shard in shards_of(layout)])
        return all(reply.decode() == new for reply in replies)

    def confirm(self, writes: Mapping[Layout, Mapping[int, Sequence[int]]]) -> dict[Layout, set[ShardState]]:
        """The states of each layout's shards, once those that have lost one of `writes` are marked damaged."""
        owners: list[Layout] = []
        calls: list[ScriptCall] = []
        for layout, by_shard in writes.items():
            for index, shard in enumerate(shards_of(layout)):
                # Oldest first, because confirming a write lets Redis forget those long before it.
                for numbers in list(chunks(sorted(by_shard.get(index, ())), _PER_CALL)) or [()]:
                    owners.append(layout)
                    calls.append((_CONFIRM, [shard.state, shard.log], numbers))
        replies = [reply for some in chunks(calls, _PER_CALL) for reply in self.redis.run_all(some)]
        states: dict[Layout, set[ShardState]] = {layout: set() for layout in writes}
        for layout, reply in zip(owners, replies, strict=True):
            states[layout].add(ShardState(reply.decode()))
        return states

    def rankings(self, layout: Layout) -> set[Ranking]:
        """Those that have ever had an entry and have not been freed."""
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
                self.forget_tail(layout, ranking.name)
            self.redis.call_all([("ZREM", shard.registry, ranking.name) for shard in shards_of(layout)])

    def drop(self, layout: Layout) -> None:
        self.move(layout, 0, ShardState.existing(), ShardState.RETIRED)
        for ranking in self.rankings(layout):
            self._unlink(layout, ranking.name)
        if layout.hot_limit:
            self.forget_tail(layout, None)
        self.redis.call_all([("UNLINK", *shard.bookkeeping, shard.untended) for shard in shards_of(layout)])

    def _unlink(self, layout: Layout, name: str) -> None:
        commands: list[tuple[str, ...]] = []
        for shard in shards_of(layout):
            commands.append(("UNLINK", *shard.ranking_keys(name), *shard.tail_keys(name)))
            commands.append(("HDEL", shard.state, f"updated:{name}"))
            commands.append(("HDEL", shard.untended, name))
        self.redis.call_all(commands)
