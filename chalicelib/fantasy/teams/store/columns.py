"""Stores columns in pages, each small enough for a DynamoDB item and for one quick Redis command.

A durable column is stored in DynamoDB, and its pages are cached in Redis. Any other column is only in Redis,
and reading a lost page of it raises `ColumnLost`.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from more_itertools import sliced

from chalicelib.backends.dynamodb import Item, Key, Table
from chalicelib.backends.redis import KEY_PREFIX, RedisClient, Script
from chalicelib.errors import RedisUnavailable
from chalicelib.fantasy.teams.models import Column, ColumnLost
from chalicelib.text import SEPARATOR

# Just under a size class of Redis's allocator, which would otherwise waste a fifth of each page.
PAGE_BYTES = 256 * 1024 - 128
TTL_SECONDS = 3600
COLUMN_KEYS = f"{KEY_PREFIX}column:"

_PAGES_PER_TRIP = 24
_RENEWALS_PER_TRIP = 2000
_READ_CELLS = Script(Path(__file__).parents[1] / "lua/read_cells.lua")

_Page = tuple[Column, int]
# A page, with a start and a stop offset in bytes.
_Slice = tuple[_Page, int, int]


@dataclass
class ColumnStore:
    table: Table
    redis: RedisClient

    def write(self, contents: Mapping[Column, bytes | memoryview]) -> None:
        pages = [
            ((column, number), memoryview(content)[number * size : (number + 1) * size])
            for column, content in contents.items()
            for size in [_page_size(column)]
            for _, number in _pages(column)
        ]
        for chunk in sliced(pages, _PAGES_PER_TRIP):
            self.table.put_many(_item(page, content) for page, content in chunk if page[0].durable)
            self._copy(dict(chunk))

    def read(self, column: Column, start: int = 0, stop: int | None = None) -> bytes:
        """The cells from `start` up to `stop`, joined."""
        size, first = _page_size(column), start * column.width
        end = (column.length if stop is None else min(stop, column.length)) * column.width
        numbers = range(first // size, (end - 1) // size + 1) if first < end else ()
        slices = [((column, n), max(first - n * size, 0), min(end - n * size, size)) for n in numbers]
        return b"".join(
            [part for chunk in sliced(slices, _PAGES_PER_TRIP) for part in self._read_slices(chunk)]
        )

    def row(self, columns: Sequence[Column], index: int) -> list[bytes]:
        """One cell of each column, in one round trip."""
        places = [(column, *divmod(index * column.width, _page_size(column))) for column in columns]
        return self._read_slices([((column, number), at, at + column.width) for column, number, at in places])

    def cells(self, column: Column, indexes: Sequence[int]) -> list[bytes]:
        """Up to about a thousand scattered cells, in one round trip."""
        if not indexes:
            return []
        width, size, prefix = column.width, _page_size(column), _key_prefix(column)
        places = [divmod(index * width, size) for index in indexes]
        found: list[bytes] = [b""] * len(places)
        with _ignore_outage_if_durable([column]):
            keys = [b"%b%d" % (prefix, number) for number, _ in places]
            found = list(self.redis.run(_READ_CELLS, keys, [width, " ".join([str(at) for _, at in places])]))
        if all(found):
            return found
        return self._fill_missing([((column, number), at, at + width) for number, at in places], found)

    def expire(self, columns: Iterable[Column], seconds: int = TTL_SECONDS) -> set[Column]:
        """Sets how long the pages stay in Redis. Returns the columns that have a page missing."""
        pages = [page for column in columns for page in _pages(column)]
        kept = [
            exists
            for chunk in sliced(pages, _RENEWALS_PER_TRIP)
            for exists in self.redis.call_all([("EXPIRE", _key(page), seconds) for page in chunk])
        ]
        return {column for (column, _), exists in zip(pages, kept, strict=True) if not exists}

    def restore(self, columns: Iterable[Column]) -> None:
        """Copies durable columns from DynamoDB to Redis."""
        for chunk in sliced([page for column in columns for page in _pages(column)], _PAGES_PER_TRIP):
            self._copy(self._load(chunk))

    def copy_differs(self, column: Column) -> bool:
        """Whether any page of a durable column differs between Redis and DynamoDB. Missing pages are ignored."""
        for chunk in sliced(_pages(column), _PAGES_PER_TRIP):
            stored, copies = self._load(chunk), self.redis.get_all([_key(page) for page in chunk])
            if any(copy not in (None, stored[page]) for page, copy in zip(chunk, copies, strict=True)):
                return True
        return False

    def delete(self, columns: Sequence[Column]) -> None:
        self.table.delete_many(_item_key(page) for one in columns if one.durable for page in _pages(one))
        with suppress(RedisUnavailable):  # Copies expire by themselves.
            self.expire(columns, 0)

    def _read_slices(self, slices: Sequence[_Slice]) -> list[bytes]:
        found = [b""] * len(slices)
        with _ignore_outage_if_durable(column for (column, _), _, _ in slices):
            found = self.redis.call_all([("GETRANGE", _key(page), a, b - 1) for page, a, b in slices])
        return found if all(found) else self._fill_missing(slices, found)

    def _fill_missing(self, slices: Sequence[_Slice], found: list[bytes]) -> list[bytes]:
        """Fills the empty parts of `found` from DynamoDB, and copies those pages to Redis."""
        absent = list({page for (page, _, _), part in zip(slices, found, strict=True) if not part})
        for chunk in sliced(absent, _PAGES_PER_TRIP):
            loaded = self._load(chunk)
            self._copy(loaded)
            found = [
                loaded[page][a:b] if page in loaded else part
                for (page, a, b), part in zip(slices, found, strict=True)
            ]
        return found

    def _load(self, pages: Sequence[_Page]) -> dict[_Page, bytes]:
        items = self.table.get_many(_item_key(page) for page in pages if page[0].durable)
        if len(items) < len(pages):
            raise ColumnLost
        return {page: zlib.decompress(items[_item_key(page)]["page"]) for page in pages}

    def _copy(self, pages: Mapping[_Page, bytes | memoryview]) -> None:
        with _ignore_outage_if_durable(column for column, _ in pages):
            self.redis.call_all(
                [("SET", _key(page), data, "EX", TTL_SECONDS) for page, data in pages.items()]
            )


def _ignore_outage_if_durable(columns: Iterable[Column]) -> AbstractContextManager[None]:
    return suppress(RedisUnavailable) if all(column.durable for column in columns) else nullcontext()


def _page_size(column: Column) -> int:
    return PAGE_BYTES - PAGE_BYTES % column.width


def _pages(column: Column) -> list[_Page]:
    return [(column, number) for number in range(-(-column.length * column.width // _page_size(column)))]


def _key_prefix(column: Column) -> bytes:
    return f"{COLUMN_KEYS}{{{column.name}}}:".encode()


def _key(page: _Page) -> bytes:
    return b"%b%d" % (_key_prefix(page[0]), page[1])


def _item_key(page: _Page) -> Key:
    return f"column{SEPARATOR}{page[0].name}{SEPARATOR}{page[1]}", "page"


def _item(page: _Page, content: memoryview) -> Item:
    pk, sk = _item_key(page)
    return {"pk": pk, "sk": sk, "page": zlib.compress(content, 1)}
