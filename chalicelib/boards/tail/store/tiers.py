"""Reads one ranking from both Redis and its tail, while keepers move entries between the two.

Redis is asked before and after DynamoDB. If no commit came in between, nobody has left Redis, so the items of
those who are not resident have held still, and the two answers fit together. Otherwise a list is checked
player by player, and a count is made again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, NamedTuple, TypeVar

from chalicelib.backends.redis import Argument, RedisClient, Script
from chalicelib.boards.index.store.shards import checked_reply, shards_of
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking
from chalicelib.boards.tail.estimates import ShardCount
from chalicelib.boards.tail.histogram import Histogram
from chalicelib.boards.tail.models import Part
from chalicelib.boards.tail.store.items import STRIPES, TailItems
from chalicelib.boards.tail.store.scripts import call_on, tail_keys, tail_script
from chalicelib.errors import Unavailable

S = TypeVar("S")
T = TypeVar("T")

_CENSUS = tail_script("census")
_RESIDENTS = tail_script("residents")
_ATTEMPTS = 6
_MOST_KEYS_PER_READ = 2000
_THREADS = 16


class KeepsMoving(Unavailable):
    """A keeper has committed during every attempt at a count."""

    def __init__(self) -> None:
        super().__init__("The ranking keeps moving; try again")


class ShardCounts(NamedTuple):
    """Of one part, at one moment."""

    part: Part
    version: int
    floor: bytes | None
    total: int
    updated_at: int | None
    tallies: list[ShardCount]


class _Stretch(NamedTuple):
    keys: list[bytes]
    # The last key of each source that has more. Past the nearest, `keys` has gaps.
    horizons: list[bytes]


class Tiers:
    def __init__(self, redis: RedisClient, items: TailItems, board: Board, ranking: Ranking) -> None:
        self._redis = redis
        self._items = items
        self._board = board
        self._parts = [Part.of(board, board.live, index, ranking.name) for index in range(board.live.shards)]

    def census(self, keys: Sequence[bytes] = ()) -> list[ShardCounts]:
        replies = self._run(_CENSUS, dict.fromkeys(self._parts, (0, *keys)))
        return [_census(part, reply) for part, reply in zip(self._parts, replies, strict=True)]

    def boundaries(self) -> list[bytes]:
        """Those of one shard, which is a fair sample of all."""
        part = self._parts[0]
        packed = self._redis.call("GET", tail_keys(shards_of(part.layout)[0], part.ranking).histogram)
        return Histogram.unpack(packed or b"", 0).starts

    def residents(self, player_ids: Iterable[str]) -> dict[str, bytes]:
        """The standing is empty for a player whom Redis has removed."""
        by_part = self._by_part(player_ids)
        replies = self._run(_RESIDENTS, {part: (">", b"", 0, *ids) for part, ids in by_part.items()})
        return {
            player_id: standing
            for ids, (*_, standings) in zip(by_part.values(), replies, strict=True)
            for player_id, standing in zip(ids, standings, strict=True)
            if standing is not None
        }

    def standings(self, player_ids: Sequence[str]) -> dict[str, bytes]:
        found = self.residents(player_ids)
        for stored in self._items.get(self._by_part(p for p in player_ids if p not in found)).values():
            found |= stored
        # A player who has risen to the top since the first read has no item any more.
        found |= self.residents(p for p in player_ids if p not in found)
        return {player_id: standing for player_id, standing in found.items() if standing}

    def count_before(self, key: bytes) -> int:
        """Exact. It reads the key's bucket in each shard."""
        return sum(_side_by_side(lambda census: self._count_in(census, key), self.census([key])))

    def walk(self, point: bytes, forward: bool, count: int) -> list[bytes]:
        """The keys from `point` on or, going backwards, from before it. Nearest first."""
        found: list[bytes] = []
        while len(found) < count:
            keys, horizon = self._walk_some(point, forward, count - len(found))
            found += keys
            if horizon is None:
                break
            point = horizon + b"\0" if forward else horizon
        return found[:count]

    def _walk_some(self, point: bytes, forward: bool, count: int) -> tuple[list[bytes], bytes | None]:
        limit = min(_fair_share(count, len(self._parts)), _MOST_KEYS_PER_READ)
        stretches = _side_by_side(lambda part: self._stretch(part, point, forward, limit), self._parts)
        keys = sorted((key for stretch in stretches for key in stretch.keys), reverse=not forward)
        horizons = [horizon for stretch in stretches for horizon in stretch.horizons]
        if not horizons:
            return keys, None
        horizon = min(horizons) if forward else max(horizons)
        return [key for key in keys if (key <= horizon if forward else key >= horizon)], horizon

    def _stretch(self, part: Part, point: bytes, forward: bool, limit: int) -> _Stretch:
        reading = (">" if forward else "<", point, limit)
        [(version, floor, earlier, _)] = self._run(_RESIDENTS, {part: reading})
        if floor is None or (not forward and point <= floor):
            return _Stretch(earlier, earlier[limit - 1 :])
        per_stripe = _fair_share(limit, STRIPES)
        stripes = self._items.stripes_from(part, point, forward, per_stripe)
        stored = [key for stripe in stripes for key in stripe]
        [(now, _, keys, resident)] = self._run(_RESIDENTS, {part: (*reading, *map(part.player, stored))})
        horizons = [stripe[-1] for stripe in stripes if len(stripe) == per_stripe] + keys[limit - 1 :]
        if now == version:
            in_tail = [key for key, found in zip(stored, resident, strict=True) if found is None]
            return _Stretch(keys + in_tail, horizons)
        # An entry that has moved either way is in one of the three reads, but so may be one that is out of date.
        unsure = list({*earlier, *stored} - {*keys})
        current = {part.key(*found) for found in self.standings(list(map(part.player, unsure))).items()}
        return _Stretch(keys + [key for key in unsure if key in current], horizons + earlier[limit - 1 :])

    def _count_in(self, census: ShardCounts, key: bytes) -> int:
        part = census.part
        for _ in range(_ATTEMPTS):
            [before] = census.tallies
            if not before.doubtful:
                return before.certain
            stored = self._items.between(part, before.start, key)
            [reply] = self._run(_CENSUS, {part: (1, key)})
            version, census = census.version, _census(part, reply)
            [after], shadows, claimed = census.tallies, set(reply[-2]), set(reply[-1])
            if census.version == version and after.start == before.start:
                entries = (k for k in stored if k not in shadows and k[part.head_width :] not in claimed)
                return after.certain + sum(1 for _ in entries)
        raise KeepsMoving

    def _by_part(self, player_ids: Iterable[str]) -> dict[Part, list[str]]:
        by_shard = defaultdict(list)
        for player_id in player_ids:
            by_shard[self._board.live.shard_of(player_id)].append(player_id)
        return {self._parts[shard]: own for shard, own in by_shard.items()}

    def _run(self, script: Script, arguments: dict[Part, Sequence[Argument]]) -> list[list[Any]]:
        calls = [call_on(part, script, self._board.revision, 0, *own) for part, own in arguments.items()]
        return [checked_reply(reply) for reply in self._redis.run_all(calls)]


def _census(part: Part, reply: list[Any]) -> ShardCounts:
    version, floor, total, updated, tallies, *_ = reply
    return ShardCounts(
        part, version, floor, total, updated and int(updated), [ShardCount(*t) for t in tallies]
    )


def _fair_share(count: int, sources: int) -> int:
    """What to ask of each source so that one round is nearly always enough."""
    return count if sources == 1 else min(count, 5 * count // (4 * sources) + 8)


def _side_by_side(read: Callable[[S], T], shards: list[S]) -> list[T]:
    if len(shards) == 1:
        return [read(shards[0])]
    with ThreadPoolExecutor(_THREADS) as pool:
        # In the request's context, whose patience with DynamoDB the threads share.
        reads = [pool.submit(copy_context().run, read, shard) for shard in shards]
        return [done.result() for done in reads]
