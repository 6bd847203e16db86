"""Append-only logs in DynamoDB. Positions count from 1 with no gaps, so every reader sees one order."""

import zlib
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

from chalicelib.backends.dynamodb import ConditionFailed, Item, Table
from chalicelib.text import SEPARATOR

# Part of the stored format. A log is spread over partitions, so that no partition grows without limit.
ENTRIES_PER_PARTITION = 200

T = TypeVar("T")


class Logs(Generic[T]):
    """All logs of one kind."""

    def __init__(self, table: Table, kind: str, shape: type[T]) -> None:
        self._table = table
        self._kind = kind
        self._decoder = msgspec.json.Decoder(shape)

    def append(self, name: str, position: int, entry: T) -> bool:
        """False if another writer took the position first."""
        packed = zlib.compress(msgspec.json.encode(entry), 1)
        item = {"pk": self._partition(name, position), "sk": _sort_key(position), "entry": packed}
        try:
            self._table.put(item, "attribute_not_exists(pk)")
        except ConditionFailed:
            return False
        return True

    def after(self, name: str, position: int) -> Iterator[T]:
        while True:
            partition = self._partition(name, position + 1)
            start = _sort_key(position) if position % ENTRIES_PER_PARTITION else None
            for item in self._table.query(partition, after=start):
                # A query is not a snapshot: it can miss an entry written meanwhile, and still see the next.
                if int(item["sk"]) != position + 1:
                    break
                position += 1
                yield self._decode(item)
            else:
                if self._partition(name, position + 1) == partition:
                    return

    def at(self, name: str, position: int) -> T | None:
        item = self._table.get((self._partition(name, position), _sort_key(position)))
        return self._decode(item) if item else None

    def last(self, name: str) -> tuple[int, T | None]:
        position, newest = 0, None
        while position % ENTRIES_PER_PARTITION == 0:
            item = next(
                self._table.query(self._partition(name, position + 1), backwards=True, page_size=1), None
            )
            if item is None:
                break
            position, newest = int(item["sk"]), item
        return position, self._decode(newest) if newest else None

    def _partition(self, name: str, position: int) -> str:
        return SEPARATOR.join((self._kind, name, str((position - 1) // ENTRIES_PER_PARTITION)))

    def _decode(self, item: Item) -> T:
        return self._decoder.decode(zlib.decompress(item["entry"]))


def _sort_key(position: int) -> str:
    return f"{position:012d}"
