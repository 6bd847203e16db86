"""A contest's teams as they were locked: one row each, in order of entry, in columns that never change."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec

from chalicelib.fantasy.contests.lineups import Lineup
from chalicelib.fantasy.standings.columns import Column

if TYPE_CHECKING:
    from chalicelib.stores.fantasy.columns import ColumnStore

ROWS_PER_READ = 250_000
TEAMS_PER_BUCKET = 4
# A lineup's row ends with its captain, vice and chip.
TRAILING_CELLS = 3


class Pool(msgspec.Struct, frozen=True):
    """What the numbers in a lineup's row stand for. They count from 1, since 0 is none."""

    athletes: list[str]
    chips: list[str]
    roles: dict[str, str | None]
    # For each athlete, the teams that hold them, that made them captain, and that made them vice.
    picks: list[tuple[int, int, int]]


class Sheet(msgspec.Struct, frozen=True, array_like=True):
    token: str
    teams: int
    starters: int
    bench: int
    id_width: int
    user_width: int
    pool_bytes: int

    @property
    def ids(self) -> Column:
        return self._column("ids", self.teams, self.id_width)

    @property
    def users(self) -> Column:
        return self._column("users", self.teams, self.user_width)

    @property
    def lineups(self) -> Column:
        return self._column("lineups", self.teams, 2 * (self.starters + self.bench + TRAILING_CELLS))

    @property
    def members(self) -> Column:
        """Rows, grouped by the bucket that their team's id hashes to."""
        return self._column("members", self.teams, 4)

    @property
    def buckets(self) -> Column:
        """Where each bucket starts in `members`, and where the last one ends."""
        return self._column("buckets", self.bucket_count + 1, 4)

    @property
    def pool(self) -> Column:
        return self._column("pool", self.pool_bytes, 1)

    @property
    def columns(self) -> list[Column]:
        return [self.ids, self.users, self.lineups, self.members, self.buckets, self.pool]

    @property
    def bucket_count(self) -> int:
        return self.teams // TEAMS_PER_BUCKET + 1

    def bucket_of(self, team_id: bytes) -> int:
        # Salted, since users choose the ids and could otherwise crowd one bucket.
        digest = hashlib.blake2s(self.token.encode() + team_id, digest_size=8).digest()
        return int.from_bytes(digest) % self.bucket_count

    def _column(self, name: str, length: int, width: int) -> Column:
        return Column(f"{self.token}.{name}", length, width, True)


class Sheets:
    """Reads rows without NumPy."""

    def __init__(self, columns: ColumnStore) -> None:
        self._columns = columns
        self.pool = lru_cache(maxsize=256)(self._read_pool)

    def row_of(self, sheet: Sheet, team_id: str) -> int | None:
        bucket = sheet.bucket_of(team_id.encode())
        start, stop = struct.unpack("<II", self._columns.span(sheet.buckets, bucket, bucket + 2))
        rows = row_numbers(self._columns.span(sheet.members, start, stop))
        return dict(zip(self.team_ids(sheet, rows), rows, strict=True)).get(team_id)

    def team_ids(self, sheet: Sheet, rows: Sequence[int]) -> list[str]:
        return self._texts(sheet.ids, rows)

    def user_ids(self, sheet: Sheet, rows: Sequence[int]) -> list[str]:
        """Empty for a user who was erased after the contest was settled."""
        return self._texts(sheet.users, rows)

    def lineups(self, sheet: Sheet, start: int, stop: int) -> Iterator[Lineup]:
        pool = self.pool(sheet)
        athletes: list[str | None] = [None, *pool.athletes]
        chips: list[str | None] = [None, *pool.chips]
        packed = self._columns.span(sheet.lineups, start, stop)
        for *slots, captain, vice, chip in struct.iter_unpack(f"<{sheet.lineups.width // 2}H", packed):
            starters = tuple([pool.athletes[number - 1] for number in slots[: sheet.starters] if number])
            bench = tuple([pool.athletes[number - 1] for number in slots[sheet.starters :] if number])
            yield Lineup(starters, bench, athletes[captain], athletes[vice], chips[chip])

    def count_holders(self, sheet: Sheet, athlete_ids: frozenset[str]) -> int:
        """The teams that hold any of these athletes."""
        pool = self.pool(sheet)
        numbers = {number for number, athlete in enumerate(pool.athletes, 1) if athlete in athlete_ids}
        if len(numbers) <= 1:
            return sum(pool.picks[number - 1][0] for number in numbers)
        width = sheet.lineups.width // 2
        return sum(
            not numbers.isdisjoint(slots)
            for start in range(0, sheet.teams, ROWS_PER_READ)
            for slots in struct.iter_unpack(
                f"<{width - TRAILING_CELLS}H{2 * TRAILING_CELLS}x",
                self._columns.span(sheet.lineups, start, start + ROWS_PER_READ),
            )
        )

    def _read_pool(self, sheet: Sheet) -> Pool:
        return msgspec.json.decode(self._columns.span(sheet.pool), type=Pool)

    def _texts(self, column: Column, rows: Sequence[int]) -> list[str]:
        # No id holds a control character, so padding cannot be mistaken for part of one.
        return [cell.rstrip(b"\0").decode() for cell in self._columns.cells(column, rows)]


def row_numbers(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 4}I", packed)
