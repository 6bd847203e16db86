"""Immutable arrays, cut into pages small enough for a DynamoDB item and for one quick Redis command.

A durable column lives in DynamoDB, and its pages are copied to Redis as they are read. Any other lives
in Redis alone, and reading a lost page of it raises `ColumnLost`.
"""

import zlib
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from chalicelib.errors import RedisUnavailable
from chalicelib.fantasy.standings.columns import Column, ColumnLost
from chalicelib.stores.dynamo import Key, Table, chunks
from chalicelib.stores.redis_link import KEY_PREFIX, RedisLink, Script
from chalicelib.text import SEPARATOR

# Just under a size class of Redis's allocator, which would otherwise waste a fifth of each page.
PAGE_BYTES = 256 * 1024 - 128
LIFE_SECONDS = 3600

_PAGES_PER_TRIP = 24
_READ_CELLS = Script("fantasy/read_cells")


class ColumnStore:
    def __init__(self, table: Table, redis: RedisLink) -> None:
        self._table = table
        self._redis = redis

    def write(self, column: Column, content: bytes | memoryview) -> None:
        view, size = memoryview(content), _page_size(column)
        for numbers in chunks(_pages(column), _PAGES_PER_TRIP):
            pages = {number: view[number * size : (number + 1) * size] for number in numbers}
            if column.durable:
                self._table.put_many(
                    {"pk": pk, "sk": sk, "page": zlib.compress(page, 1)}
                    for number, page in pages.items()
                    for pk, sk in [_item_key(column, number)]
                )
            self._copy(column, pages)

    def span(self, column: Column, start: int = 0, stop: int | None = None) -> bytes:
        """The cells from `start` up to `stop`, joined."""
        size = _page_size(column)
        first = start * column.width
        end = (column.length if stop is None else min(stop, column.length)) * column.width
        if first >= end:
            return b""
        parts: list[bytes] = []
        for numbers in chunks(range(first // size, (end - 1) // size + 1), _PAGES_PER_TRIP):
            cuts = [(n, max(first - n * size, 0), min(end - n * size, size)) for n in numbers]
            found = [b""] * len(cuts)
            with self._outage_allowed(column):
                found = self._redis.call_all([("GETRANGE", _key(column, n), a, b - 1) for n, a, b in cuts])
            absent = self._load(
                column, [n for (n, a, b), part in zip(cuts, found, strict=True) if len(part) < b - a]
            )
            parts += [
                absent[n][a:b] if n in absent else part for (n, a, b), part in zip(cuts, found, strict=True)
            ]
        return b"".join(parts)

    def cells(self, column: Column, indexes: Sequence[int]) -> list[bytes]:
        """Up to about a thousand scattered cells, in one round trip."""
        if not indexes:
            return []
        width, size, prefix = column.width, _page_size(column), _key(column, "")
        places = [divmod(index * width, size) for index in indexes]
        found: list[bytes] = [b""] * len(places)
        with self._outage_allowed(column):
            keys = [f"{prefix}{number}" for number, _ in places]
            found = self._redis.run(_READ_CELLS, keys, [width, " ".join([str(at) for _, at in places])])
        if all(found):
            return found
        absent = self._load(column, {n for (n, _), cell in zip(places, found, strict=True) if not cell})
        return [cell or absent[n][at : at + width] for (n, at), cell in zip(places, found, strict=True)]

    def keep(self, columns: Iterable[Column], seconds: int = LIFE_SECONDS) -> set[Column]:
        """Sets how long the pages stay in Redis, and returns the columns of which any is not there."""
        pages = [(column, number) for column in columns for number in _pages(column)]
        kept = self._redis.call_all([("EXPIRE", _key(*page), seconds) for page in pages]) if pages else []
        return {column for (column, _), there in zip(pages, kept, strict=True) if not there}

    def restore(self, column: Column) -> None:
        """Copies a durable column to Redis afresh."""
        for numbers in chunks(_pages(column), _PAGES_PER_TRIP):
            self._load(column, numbers)

    def differs_from_copy(self, column: Column) -> bool:
        """Whether Redis holds a page of a durable column that is not DynamoDB's. An absent page is no fault."""
        for numbers in chunks(_pages(column), _PAGES_PER_TRIP):
            truth = self._read(column, numbers)
            copies = self._redis.get_all([_key(column, number) for number in numbers])
            if any(copy not in (None, truth[number]) for number, copy in zip(numbers, copies, strict=True)):
                return True
        return False

    def delete(self, columns: Sequence[Column]) -> None:
        self._table.delete_many(_item_key(c, number) for c in columns if c.durable for number in _pages(c))
        with suppress(RedisUnavailable):  # Copies expire by themselves.
            self.keep(columns, 0)

    def _load(self, column: Column, numbers: Iterable[int]) -> dict[int, bytes]:
        pages: dict[int, bytes] = {}
        for some in chunks(list(numbers), _PAGES_PER_TRIP):
            read = self._read(column, some)
            self._copy(column, {number: memoryview(page) for number, page in read.items()})
            pages |= read
        return pages

    def _read(self, column: Column, numbers: Sequence[int]) -> dict[int, bytes]:
        items = self._table.get_many(_item_key(column, n) for n in numbers) if column.durable else {}
        if len(items) < len(numbers):
            raise ColumnLost
        return {number: zlib.decompress(items[_item_key(column, number)]["page"]) for number in numbers}

    def _copy(self, column: Column, pages: dict[int, memoryview]) -> None:
        with self._outage_allowed(column):
            self._redis.call_all(
                [("SET", _key(column, n), page, "EX", LIFE_SECONDS) for n, page in pages.items()]
            )

    def _outage_allowed(self, column: Column) -> AbstractContextManager[None]:
        return suppress(RedisUnavailable) if column.durable else nullcontext()


def _page_size(column: Column) -> int:
    return PAGE_BYTES - PAGE_BYTES % column.width


def _pages(column: Column) -> range:
    return range(-(-column.length * column.width // _page_size(column)))


def _key(column: Column, page: int | str) -> str:
    return f"{KEY_PREFIX}column:{{{column.name}}}:{page}"


def _item_key(column: Column, page: int) -> Key:
    return f"column{SEPARATOR}{column.name}{SEPARATOR}{page}", "page"
