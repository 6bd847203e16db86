"""Write receipts, which show whether Redis has lost a write. They are kept in the `data` table.

A failover or a restore loses the latest writes, and the rest still looks complete. So a shard numbers and logs
each write. The number is stored here before the queue message is acknowledged, and looked up in the log later.

    pk                        sk                 holds
    witness#0 to witness#7    generation#id      a receipt that the minute's check has yet to confirm
    confirmed#generation      writes             the newest confirmed write of each shard
"""

import random
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from chalicelib.backends.dynamodb import Key, Table
from chalicelib.backends.records import revise
from chalicelib.boards.index.models import Writes
from chalicelib.boards.model.board import Layout

# No shard gives this number, so a receipt for it can never be confirmed.
LOST = 2**53
_PARTITIONS = 8

# For each shard, a write's number.
Newest = dict[int, int]


class WriteReceipt(NamedTuple):
    key: Key
    generation: str
    writes: Writes
    # `None` in receipts of release 0.1.0 and of evictions.
    board: str | None
    has_tail: bool


@dataclass
class WriteReceipts:
    table: Table

    def add(self, board: str | None, layout: Layout, writes: Writes) -> None:
        if writes:
            pk, sk = f"witness#{random.randrange(_PARTITIONS)}", f"{layout.generation}#{secrets.token_hex(8)}"
            owner = {} if board is None else {"board": board, "has_tail": bool(layout.hot_limit)}
            self.table.put({"pk": pk, "sk": sk, "doc": msgspec.json.encode(writes).decode(), **owner})

    def add_missed(self, board: str, layout: Layout) -> None:
        """Records a write that the layout could not take. The layout is then rebuilt, even if Redis recovers."""
        self.add(board, layout, [(0, LOST)])

    def pending(self, layout: Layout | None = None) -> list[WriteReceipt]:
        prefix = f"{layout.generation}#" if layout else ""
        return [
            WriteReceipt(
                (item["pk"], item["sk"]),
                item["sk"].partition("#")[0],
                msgspec.json.decode(item["doc"], type=Writes),
                item.get("board"),
                item.get("has_tail", False),
            )
            for partition in range(_PARTITIONS)
            for item in self.table.query(f"witness#{partition}", prefix)
        ]

    def delete(self, receipts: Iterable[WriteReceipt]) -> None:
        self.table.delete_many(receipt.key for receipt in receipts)

    def confirmed(self, generations: Collection[str]) -> dict[str, Newest]:
        items = self.table.get_many(map(_confirmed_key, generations))
        return {name: _decode(items.get(_confirmed_key(name), {}).get("doc")) for name in generations}

    def raise_confirmed(self, generation: str, newest: Newest) -> None:
        """Redis loses only its latest writes, so only each shard's newest confirmed write needs to be kept."""

        def raised(document: str) -> str:
            stored = _decode(document)
            return msgspec.json.encode(
                stored | {s: max(n, stored.get(s, 0)) for s, n in newest.items()}
            ).decode()

        revise(self.table, _confirmed_key(generation), raised)

    def delete_confirmed(self, generation: str) -> None:
        self.table.delete(_confirmed_key(generation))


def _confirmed_key(generation: str) -> Key:
    return f"confirmed#{generation}", "writes"


def _decode(document: str | None) -> Newest:
    return msgspec.json.decode(document or "{}", type=Newest)
