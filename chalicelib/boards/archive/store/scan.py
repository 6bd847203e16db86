"""Streams a sealed ranking out of Redis: each shard in small steps, merged as they come."""

import heapq
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

from msgspec.structs import replace

from chalicelib.backends.redis import RedisClient, Script
from chalicelib.boards.archive.sealed_ranking import PagedRanking, SealedRanking
from chalicelib.boards.index.models import Window
from chalicelib.boards.index.store.reader import LiveViews, ShardedRanking
from chalicelib.boards.index.store.shards import ANY_REVISION, LUA, Shard, checked_reply, shards_of
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking

_SCAN = Script(LUA / "shard.lua", Path(__file__).parents[1] / "lua/scan.lua")
_ENTRIES_AT_ONCE = 4096


class ShardStreams:
    def __init__(self, redis: RedisClient, board: Board, ranking: Ranking) -> None:
        self._redis = redis
        self._name = ranking.name
        self._shards = shards_of(board.live)
        self._head_width = board.ordering.head_width
        self._view = ShardedRanking(redis, replace(board, revision=ANY_REVISION), ranking)

    def at(self, offset: int) -> Window:
        window = self._view.window(offset, 0, 1, with_metadata=False)
        assert window is not None  # Only a player can be absent.
        return window

    def sort_keys(self, shard: int | None = None) -> Iterator[bytes]:
        shards = self._shards if shard is None else [self._shards[shard]]
        return heapq.merge(*(chain.from_iterable(keys for keys, _ in self._steps(s, b"", 0)) for s in shards))

    def entries(self, offset: int) -> Iterator[tuple[bytes, bytes]]:
        return heapq.merge(*(self._entries(s, first) for first in self.at(offset).keys for s in self._shards))

    def _entries(self, shard: Shard, first: bytes) -> Iterator[tuple[bytes, bytes]]:
        width = self._head_width
        for keys, standings in self._steps(shard, first, width):
            metadata = [standing[width:] for standing in standings] or repeat(b"")
            yield from zip(keys, metadata, strict=False)

    def _steps(
        self, shard: Shard, first: bytes, head_width: int
    ) -> Iterator[tuple[list[bytes], list[bytes]]]:
        size = max(128, _ENTRIES_AT_ONCE // len(self._shards))
        redis_keys = (shard.state, *shard.ranking_keys(self._name)[:2])
        while True:
            keys, standings = checked_reply(
                self._redis.run(_SCAN, redis_keys, (ANY_REVISION, first, size, head_width))
            )
            yield keys, standings
            if len(keys) < size:
                return
            first = keys[-1] + b"\0"


def open_sealed(redis: RedisClient, views: LiveViews, board: Board, ranking: Ranking) -> SealedRanking:
    if board.live.hot_limit:
        return PagedRanking(views.open(board, ranking), board.ordering.head_width)
    return ShardStreams(redis, board, ranking)
