"""The `tail` table: one item for each entry that has left Redis.

    pk                                        sk                 sort_key
    generation ␟ shard ␟ stripe ␟ ranking     player             the entry's sort key, in hex
    generation                                ranking ␟ shard    (registers a shard that has had items)

A local index orders each partition by `sort_key`. Unlike a global one, it is read consistently and changes
together with the item. Players are spread over a shard's stripes by hash, so no score makes a partition hot.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import msgspec
from more_itertools import sliced

from chalicelib.backends.aws import READ_SECONDS
from chalicelib.backends.dynamodb import Item, Key, Table
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.models import TailShard
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Unavailable
from chalicelib.players.models import player_digest
from chalicelib.text import SEPARATOR

# Part of the stored format. A stripe takes 1,000 writes a second and 10 GB; an ordered read queries them all.
STRIPES = 4

_WRITES_PER_CALL = 25


@dataclass
class TailItems:
    table: Table
    clock: Clock

    def get(self, players: Mapping[TailShard, Sequence[str]]) -> dict[TailShard, dict[str, bytes]]:
        """For each shard, the standings of the players who have an item."""
        shards = {_key(shard, player_id): shard for shard, own in players.items() for player_id in own}
        standings: dict[TailShard, dict[str, bytes]] = {shard: {} for shard in players}
        for key, item in self.table.get_many(shards).items():
            standings[shards[key]][item["sk"]] = item["standing"]
        return standings

    def stripes_from(self, shard: TailShard, point: bytes, forward: bool, limit: int) -> list[list[bytes]]:
        """Up to `limit` sort keys of each stripe: from `point` on or, going backwards, from before it."""
        if not point and not forward:
            return []
        condition = "sort_key >= :point" if forward else "sort_key < :point"
        return [
            list(islice(self._in_order(pk, condition, {"point": point}, forward, limit), limit))
            for pk in _stripes(shard)
        ]

    def between(self, shard: TailShard, start: bytes, end: bytes) -> list[bytes]:
        """The sort keys from `start` up to, and not including, `end`, in order."""
        condition, bounds = "sort_key BETWEEN :low AND :high", {"low": start, "high": end}
        stripes = [self._in_order(pk, condition, bounds, True, None) for pk in _stripes(shard)]
        return [key for key in heapq.merge(*stripes) if key != end]

    def write(self, shard: TailShard, standings: Mapping[str, bytes], write_by: int) -> None:
        """An empty standing deletes. Batch writes can't be conditional, so `write_by` keeps two evictors apart."""
        puts = [_item(shard, player_id, standing) for player_id, standing in standings.items() if standing]
        deletes = [_key(shard, player_id) for player_id, standing in standings.items() if not standing]
        calls = [partial(self.table.put_many, some) for some in sliced(puts, _WRITES_PER_CALL)]
        calls += [partial(self.table.delete_many, some) for some in sliced(deletes, _WRITES_PER_CALL)]
        for call in calls:
            began = self.clock.wall()
            if began > write_by:
                raise Unavailable("An evictor's lease is running out")
            call()
            if self.clock.wall() - began >= READ_SECONDS * SECOND:
                raise Unavailable("A write may have timed out, and could still land after its retry")

    def register(self, shard: TailShard) -> None:
        """Call before the first write, so that a purge finds the items even if Redis has lost the layout."""
        pk, sk = _register_key(shard)
        self.table.put({"pk": pk, "sk": sk, "doc": msgspec.json.encode(shard).decode()})

    def registered(self, layout: Layout, ranking: str | None) -> list[TailShard]:
        items = self.table.query(layout.generation, "" if ranking is None else ranking + SEPARATOR)
        return [msgspec.json.decode(item["doc"], type=TailShard) for item in items]

    def unregister(self, shard: TailShard) -> None:
        self.table.delete_many([_register_key(shard)])

    def purge(self, shard: TailShard) -> Iterator[None]:
        """Yields after each page."""
        for pk in _stripes(shard):
            yield from self.table.delete_pages(pk)

    def _in_order(
        self, pk: str, condition: str, bounds: Mapping[str, bytes], forward: bool, page_size: int | None
    ) -> Iterator[bytes]:
        # DynamoDB refuses an empty bound. "0" sorts before every key in hex.
        values = {name: bound.hex() or "0" for name, bound in bounds.items()}
        items = self.table.query_local_index(
            "in_order", pk, condition, values, backwards=not forward, page_size=page_size
        )
        return (bytes.fromhex(item["sort_key"]) for item in items)


def _stripe(shard: TailShard, stripe: int) -> str:
    return SEPARATOR.join((shard.layout.generation, str(shard.index), str(stripe), shard.ranking))


def _stripes(shard: TailShard) -> list[str]:
    return [_stripe(shard, stripe) for stripe in range(STRIPES)]


def _key(shard: TailShard, player_id: str) -> Key:
    # The last byte, because the first bytes chose the shard.
    return _stripe(shard, player_digest(player_id)[-1] % STRIPES), player_id


def _item(shard: TailShard, player_id: str, standing: bytes) -> Item:
    pk, sk = _key(shard, player_id)
    return {"pk": pk, "sk": sk, "sort_key": shard.key(player_id, standing).hex(), "standing": standing}


def _register_key(shard: TailShard) -> Key:
    return shard.layout.generation, f"{shard.ranking}{SEPARATOR}{shard.index}"
