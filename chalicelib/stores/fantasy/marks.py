"""Timed notes in DynamoDB that something is under way, listed by group."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from chalicelib.clock import Clock
from chalicelib.stores.dynamo import ConditionFailed, Table
from chalicelib.text import SEPARATOR


class Mark(NamedTuple):
    name: str
    at: int
    content: bytes


class Marks:
    """All marks of one kind. They are stamped with real time."""

    def __init__(self, table: Table, clock: Clock, kind: str) -> None:
        self._table = table
        self._clock = clock
        self._kind = kind

    def put(self, group: str, name: str, content: bytes = b"") -> Mark:
        mark = Mark(name, self._clock.wall(), content)
        packed = zlib.compress(content, 1)
        self._table.put({"pk": self._partition(group), "sk": name, "stamp": mark.at, "content": packed})
        return mark

    def all(self, group: str) -> Iterator[Mark]:
        for item in self._table.query(self._partition(group)):
            yield Mark(item["sk"], item["stamp"], zlib.decompress(item["content"]))

    def remove(self, group: str, names: Iterable[str]) -> None:
        self._table.delete_many((self._partition(group), name) for name in names)

    def remove_unless_renewed(self, group: str, name: str, at: int) -> None:
        with suppress(ConditionFailed):
            self._table.delete((self._partition(group), name), "stamp <= :seen", {"seen": at})

    def _partition(self, group: str) -> str:
        return f"{self._kind}{SEPARATOR}{group}"
