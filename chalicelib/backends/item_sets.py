"""Sets of named items in DynamoDB. Each set is one partition, so it can be listed."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from chalicelib.backends.dynamodb import ConditionFailed, Table
from chalicelib.clock import Clock
from chalicelib.text import SEPARATOR


class SetItem(NamedTuple):
    name: str
    at: int
    content: bytes


@dataclass
class ItemSets:
    """All sets of one kind. A set is named by its `group`, and each item records the real time of its last write."""

    table: Table
    clock: Clock
    kind: str

    def put(self, group: str, name: str, content: bytes = b"") -> SetItem:
        item = SetItem(name, self.clock.wall(), content)
        packed = zlib.compress(content, 1)
        self.table.put({"pk": self._partition(group), "sk": name, "stamp": item.at, "content": packed})
        return item

    def all(self, group: str) -> Iterator[SetItem]:
        for item in self.table.query(self._partition(group)):
            yield SetItem(item["sk"], item["stamp"], zlib.decompress(item["content"]))

    def first_name(self, group: str) -> str | None:
        item = next(self.table.query(self._partition(group), page_size=1), None)
        return item["sk"] if item else None

    def remove(self, group: str, names: Iterable[str]) -> None:
        self.table.delete_many((self._partition(group), name) for name in names)

    def remove_unless_renewed(self, group: str, name: str, at: int) -> None:
        with suppress(ConditionFailed):
            self.table.delete((self._partition(group), name), "stamp <= :seen", {"seen": at})

    def _partition(self, group: str) -> str:
        return f"{self.kind}{SEPARATOR}{group}"
