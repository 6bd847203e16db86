"""Players by position. The ledger is ordered and divided by it, so that equal ranges hold about equally many."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from chalicelib.players.models import player_digest

POSITIONS = 1 << 32


def position_of(player_id: str) -> int:
    """The start of the player's digest. Part of the stored format."""
    return int.from_bytes(player_digest(player_id)[:4])


class Range(NamedTuple):
    start: int
    stop: int

    def part(self, index: int, parts: int) -> "Range":
        start, stop = (self.start - (-n * (self.stop - self.start) // parts) for n in (index, index + 1))
        return Range(start, stop)

    def part_with(self, position: int, parts: int) -> int:
        return (position - self.start) * parts // (self.stop - self.start)

    def first_page(self, rows_in_all: int, rows: int) -> "Range":
        """The start of this range that holds about `rows`, if all positions together hold `rows_in_all`."""
        return Range(self.start, min(self.stop, self.start + 1 + POSITIONS * rows // max(rows_in_all, 1)))

    def hex_bounds(self) -> tuple[str, str]:
        """Every key that starts with the hex digest of a player in the range lies between these."""
        return f"{self.start:08x}", f"{self.stop - 1:08x}g"


EVERYONE = Range(0, POSITIONS)


class Selection(NamedTuple):
    """The players that a read is for. `ranges` says where to look, and `includes` which of those found to keep."""

    ranges: list[Range]
    includes: Callable[[str], bool]

    @classmethod
    def of_range(cls, wanted: Range) -> "Selection":
        start, stop = wanted
        return cls([wanted], lambda player_id: start <= position_of(player_id) < stop)

    @classmethod
    def of_players(cls, player_ids: Collection[str]) -> "Selection":
        return cls(
            [Range(p, p + 1) for p in map(position_of, player_ids)], frozenset(player_ids).__contains__
        )

    @classmethod
    def of_digests(cls, digests: Collection[bytes]) -> "Selection":
        positions, wanted = (int.from_bytes(digest[:4]) for digest in digests), frozenset(digests)
        return cls([Range(p, p + 1) for p in positions], lambda player_id: player_digest(player_id) in wanted)

    def parts_of(self, whole: Range, parts: int) -> list[int]:
        """Which of the equal parts of `whole` can hold the players."""
        found: set[int] = set()
        for wanted in self.ranges:
            start, stop = max(wanted.start, whole.start), min(wanted.stop, whole.stop)
            if start < stop:
                found.update(range(whole.part_with(start, parts), whole.part_with(stop - 1, parts) + 1))
        return sorted(found)
