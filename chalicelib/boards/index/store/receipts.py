"""Notes in DynamoDB of writes that Redis has confirmed, by which a Redis that went back in time is found out.

A failover or a restore loses the latest writes and leaves everything else looking whole. So each write is
numbered and logged by its shard, and its number is stored here before the message is acknowledged.
"""

import random
import secrets
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from chalicelib.backends.dynamodb import Table
from chalicelib.boards.index.models import WriteReceipt, Writes
from chalicelib.boards.model.board import Layout
from chalicelib.clock import Clock

_PARTITIONS = 8
_NEVER_GIVEN = 2**53


@dataclass
class WriteReceipts:
    table: Table
    clock: Clock

    def add(self, layout: Layout, writes: Writes) -> None:
        if writes:
            self.table.put(
                {
                    "pk": f"witness#{random.randrange(_PARTITIONS)}",
                    "sk": f"{layout.generation}#{secrets.token_hex(8)}",
                    "written_at": self.clock.wall(),
                    "doc": msgspec.json.encode(writes).decode(),
                }
            )

    def add_missed(self, layout: Layout) -> None:
        """A write that the layout could not take. It now has to be rebuilt, even if Redis should get it back."""
        self.add(layout, [(0, _NEVER_GIVEN)])

    def all(self, layout: Layout | None = None) -> list[WriteReceipt]:
        prefix = f"{layout.generation}#" if layout else ""
        return [
            WriteReceipt(
                (item["pk"], item["sk"]),
                item["sk"].partition("#")[0],
                item["written_at"],
                msgspec.json.decode(item["doc"], type=Writes),
            )
            for partition in range(_PARTITIONS)
            for item in self.table.query(f"witness#{partition}", prefix)
        ]

    def remove(self, witnesses: Iterable[WriteReceipt]) -> None:
        self.table.delete_many(witness.key for witness in witnesses)
