"""Append-only logs in DynamoDB. Positions count from 1 with no gaps, so every reader sees one order."""

import zlib
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

from chalicelib.stores.dynamo import ConditionFailed, Item, Table
from chalicelib.text import SEPARATOR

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
        item = {"pk": self._partition(name), "sk": _sort_key(position), "entry": packed}
        try:
            self._table.put(item, "attribute_not_exists(pk)")
        except ConditionFailed:
            return False
        return True

    def after(self, name: str, position: int) -> Iterator[T]:
        items = self._table.query(self._partition(name), after=_sort_key(position) if position else None)
        for expected, item in enumerate(items, position + 1):
            # A query is no snapshot: it can miss an entry written meanwhile, and still see the next one.
            if int(item["sk"]) != expected:
                yield from self.after(name, expected - 1)
                return
            yield self._decode(item)

    def at(self, name: str, position: int) -> T | None:
        item = self._table.get((self._partition(name), _sort_key(position)))
        return self._decode(item) if item else None

    def last(self, name: str) -> tuple[int, T | None]:
        item = next(self._table.query(self._partition(name), backwards=True, page_size=1), None)
        return (int(item["sk"]), self._decode(item)) if item else (0, None)

    def _partition(self, name: str) -> str:
        return f"{self._kind}{SEPARATOR}{name}"

    def _decode(self, item: Item) -> T:
        return self._decoder.decode(zlib.decompress(item["entry"]))


def _sort_key(position: int) -> str:
    return f"{position:012d}"
