"""What closing needs from a ranking that holds still."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Protocol

from chalicelib.boards.index.models import Point, RankingView, Window
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking

_ENTRIES_AT_ONCE = 2000


class SealedRanking(Protocol):
    """Reads in small steps, so a ranking of any size takes little memory."""

    def at(self, offset: int) -> Window:
        """The one entry at the offset, if there is one."""

    def sort_keys(self, shard: int | None = None) -> Iterator[bytes]:
        """Best first. Given a `shard`, the keys of other shards may be left out."""

    def entries(self, offset: int) -> Iterator[tuple[bytes, bytes]]:
        """Keys with their metadata, best first, from the offset on."""


@dataclass
class PagedRanking:
    """A sealed ranking read through its view, for a board that keeps only its best entries in Redis."""

    view: RankingView
    head_width: int

    def at(self, offset: int) -> Window:
        return self._window(offset, 1, with_metadata=False)

    def sort_keys(self, shard: int | None = None) -> Iterator[bytes]:
        return (key for window in self._windows(0, with_metadata=False) for key in window.keys)

    def entries(self, offset: int) -> Iterator[tuple[bytes, bytes]]:
        for window in self._windows(offset, with_metadata=True):
            metadata = [standing[self.head_width :] for standing in window.standings] or repeat(b"")
            yield from zip(window.keys, metadata, strict=False)

    def _windows(self, point: Point, with_metadata: bool) -> Iterator[Window]:
        while (window := self._window(point, _ENTRIES_AT_ONCE, with_metadata)).keys:
            yield window
            point = window.keys[-1] + b"\0"

    def _window(self, point: Point, size: int, with_metadata: bool) -> Window:
        window = self.view.window(point, 0, size, with_metadata)
        assert window is not None  # Only a player can be absent.
        return window


SealedRankings = Callable[[Board, Ranking], SealedRanking]
