"""What reading needs from a ranking, wherever that ranking is kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from chalicelib.boards.board import Board
from chalicelib.boards.rankings import Ranking

# A point in a ranking: an offset, a sort key (which need not be present) or a player's id.
Point = int | bytes | str


class Margin(NamedTuple):
    """How far below and above an estimate the truth can be. Where a count is exact, its margin is `None`."""

    below: int
    above: int

    def around(self, estimate: int) -> tuple[int, int]:
        return estimate - self.below, estimate + self.above


@dataclass(slots=True)
class Window:
    total: int
    updated_at: int | None
    # How many entries come before `keys`.
    start: int
    keys: list[bytes]
    # Entries, and distinct ties, that rank strictly ahead of the first key. The latter for dense ranks only.
    ahead: int
    distinct_ahead: int
    # One for each key, or none when no metadata is wanted or the board has none.
    standings: list[bytes]
    start_margin: Margin | None = None
    ahead_margin: Margin | None = None
    # How many entries can be read, if that may be fewer than `total`.
    kept: int | None = None


class Place(NamedTuple):
    standing: bytes
    ahead: int
    distinct_ahead: int
    margin: Margin | None = None


class Counts(NamedTuple):
    total: int
    before: list[int]
    distinct_before: list[int]
    # One for each key, or none if the view never estimates.
    margins: Sequence[Margin | None] = ()


class RankingView(Protocol):
    def window(self, point: Point, before: int, after: int, with_metadata: bool) -> Window | None:
        """Up to `before` entries ahead of the point and `after` from it on. `None` for an absent player."""

    def standings(self, player_ids: Sequence[str]) -> dict[str, bytes]:
        """Of those who are in the ranking."""

    def places(self, player_ids: Sequence[str]) -> tuple[int, dict[str, Place]]:
        """The total, and the places of those who are in the ranking."""

    def count_before(self, keys: Sequence[bytes]) -> Counts:
        """A key may be cut short, to count what is strictly ahead of a tie."""

    def left_out(self, player_id: str) -> bool:
        """Whether the player is ranked, but below the depth that an archive keeps."""


Views = Callable[[Board, Ranking], RankingView]


class LiveView(RankingView, Protocol):
    """A ranking that has not been archived."""

    def holds(self, keys: Sequence[bytes]) -> list[bool]:
        """Whether each key is listed in order. It always should be, if its player has that standing."""
