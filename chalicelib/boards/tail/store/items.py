"""The `tail` table: one item for each entry that has left Redis.

    pk                                        sk                 sort_key
    generation ␟ shard ␟ stripe ␟ ranking     player             the entry's sort key, in hex
    generation                                ranking ␟ shard    (this part has had items)

A local index orders each partition by `sort_key`. Unlike a global one, it is read consistently and changes
together with the item. Players are spread over a shard's stripes by hash, so no score makes a partition hot.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import msgspec
from more_itertools import sliced

from chalicelib.backends.aws import READ_SECONDS
from chalicelib.backends.dynamodb import Key, Table
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.models import Part
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Unavailable
from chalicelib.players.models import player_digest
from chalicelib.text import SEPARATOR

# Part of the stored format. Each takes 1,000 writes a second and 10 GB; an ordered read asks them all.
STRIPES = 4

_WRITES_PER_CALL = 25


@dataclass
class TailItems:
    table: Table
    clock: Clock

    def get(self, players: Mapping[Part, Sequence[str]]) -> dict[Part, dict[str, bytes]]:
        """For each part, the standings of those who have an item. All parts share their calls."""
        parts = {_key(part, player_id): part for part, own in players.items() for player_id in own}
        standings: dict[Part, dict[str, bytes]] = {part: {} for part in players}
        for key, item in self.table.get_many(parts).items():
            standings[parts[key]][item["sk"]] = item["standing"]
        return standings

    def stripes_from(self, part: Part, point: bytes, forward: bool, limit: int) -> list[list[bytes]]:
        """Up to `limit` sort keys of each stripe: from `point` on or, going backwards, from before it."""
        if not point and not forward:
            return []
        condition = "sort_key >= :point" if forward else "sort_key < :point"
        return [
            list(islice(self._in_order(pk, condition, {"point": point}, forward, limit), limit))
            for pk in _stripes(part)
        ]

    def between(self, part: Part, start: bytes, end: bytes) -> list[bytes]:
        """The sort keys from `start` up to, and not including, `end`, in order."""
        condition, bounds = "sort_key BETWEEN :low AND :high", {"low": start, "high": end}
        stripes = [self._in_order(pk, condition, bounds, True, None) for pk in _stripes(part)]
        return [key for key in heapq.merge(*stripes) if key != end]

    def write(self, part: Part, standings: Mapping[str, bytes], write_by: int) -> None:
        """An empty standing deletes. A batch takes no condition, so only time keeps two keepers apart."""
        puts = [
            dict(zip(("pk", "sk"), _key(part, player_id), strict=True))
            | {"sort_key": part.key(player_id, standing).hex(), "standing": standing}
            for player_id, standing in standings.items()
            if standing
        ]
        deletes = [_key(part, player_id) for player_id, standing in standings.items() if not standing]
        calls: list[tuple[Any, Any]] = [(self.table.put_many, x) for x in sliced(puts, _WRITES_PER_CALL)]
        calls += [(self.table.delete_many, x) for x in sliced(deletes, _WRITES_PER_CALL)]
        for write, some in calls:
            began = self.clock.wall()
            if began > write_by:
                raise Unavailable("A keeper's lease is running out")
            write(some)
            if self.clock.wall() - began >= READ_SECONDS * SECOND:
                raise Unavailable("A write may have timed out, and could still land after its retry")

    def register(self, part: Part) -> None:
        """Before the first write, so that the items can be found after Redis has lost the layout."""
        pk, sk = _register_key(part)
        self.table.put({"pk": pk, "sk": sk, "doc": msgspec.json.encode(part).decode()})

    def registered(self, layout: Layout, ranking: str | None) -> list[Part]:
        items = self.table.query(layout.generation, "" if ranking is None else ranking + SEPARATOR)
        return [msgspec.json.decode(item["doc"], type=Part) for item in items]

    def unregister(self, part: Part) -> None:
        self.table.delete_many([_register_key(part)])

    def purge(self, part: Part) -> Iterator[None]:
        """Yields after each page."""
        for pk in _stripes(part):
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


def _stripe(part: Part, stripe: int) -> str:
    return SEPARATOR.join((part.layout.generation, str(part.shard), str(stripe), part.ranking))


def _stripes(part: Part) -> list[str]:
    return [_stripe(part, stripe) for stripe in range(STRIPES)]


def _key(part: Part, player_id: str) -> Key:
    # The digest's first bytes chose the shard.
    return _stripe(part, player_digest(player_id)[-1] % STRIPES), player_id


def _register_key(part: Part) -> Key:
    return part.layout.generation, f"{part.ranking}{SEPARATOR}{part.shard}"
