"""A ranking that has a tail, as readers see it: what is counted exactly, and what is estimated."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from chalicelib.boards.index.models import Counts, LiveView, Place, Point, Window
from chalicelib.boards.model.board import Board
from chalicelib.boards.tail.estimates import Estimate, estimate, key_between
from chalicelib.boards.tail.store.tiers import KeepsMoving, ShardCounts, Tiers

# How many keys a page may read to be exactly numbered, and to start at exactly its offset.
KEYS_TO_COUNT = 1000
KEYS_TO_SKIP = 10_000


class TieredRanking:
    """`hot` reads Redis alone. If `exact`, nothing is estimated, at any cost: that is for closing a sealed ranking."""

    def __init__(self, tiers: Tiers, hot: LiveView, board: Board, exact: bool) -> None:
        self._tiers = tiers
        self._hot = hot
        self._ordering = board.ordering
        self._hot_limit = board.live.hot_limit or 0
        self._exact = exact
        # How many entries sort before a key. A sealed ranking holds still, so each page tells the next.
        self._known: dict[bytes, int] = {}

    def standings(self, player_ids: Sequence[str]) -> dict[str, bytes]:
        return self._tiers.standings(player_ids)

    def places(self, player_ids: Sequence[str]) -> tuple[int, dict[str, Place]]:
        standings, ordering = self.standings(player_ids), self._ordering
        total, counts = self._count([ordering.key(p, s)[: ordering.rank_width] for p, s in standings.items()])
        aheads = (count.at_most(total - 1) for count in counts)
        return total, {
            player_id: Place(standing, ahead.ahead, 0, ahead.margin)
            for (player_id, standing), ahead in zip(standings.items(), aheads, strict=True)
        }

    def count_before(self, keys: Sequence[bytes]) -> Counts:
        total, counts = self._count(keys)
        return Counts(total, [c.ahead for c in counts], [0] * len(keys), [c.margin for c in counts])

    def left_out(self, player_id: str) -> bool:
        return False

    def holds(self, keys: Sequence[bytes]) -> list[bool]:
        """An item and its place in the index can't part, so only residents need checking."""
        player_ids = [self._ordering.player(key) for key in keys]
        held, residents = self._hot.holds(keys), self._tiers.residents(player_ids)
        return [
            found or player_id not in residents for found, player_id in zip(held, player_ids, strict=True)
        ]

    def window(self, point: Point, before: int, after: int, with_metadata: bool) -> Window | None:
        if isinstance(point, str):
            standing = self.standings([point]).get(point)
            if standing is None:
                return None
            point = self._ordering.key(point, standing)
        censuses = self._tiers.census()
        if window := self._hot_window(censuses, point, before, after, with_metadata):
            return window
        if not self._exact:
            self._known = {}
        key = self._seek(censuses, point) if isinstance(point, int) else point
        window = self._walked_window(key, before, after)
        if with_metadata:
            player_ids = [self._ordering.player(key) for key in window.keys]
            standings = self.standings(player_ids)
            window.standings = [standings.get(player_id, b"") for player_id in player_ids]
        window.updated_at = max((c.updated_at for c in censuses if c.updated_at), default=None)
        return window

    def _hot_window(
        self, censuses: list[ShardCounts], point: int | bytes, before: int, after: int, with_metadata: bool
    ) -> Window | None:
        """From Redis alone, if all of it lies above every shard's floor."""
        floor = _lowest_floor(censuses)
        if floor is not None and isinstance(point, bytes) and point > floor:
            return None
        window, later = self._hot.window(point, before, after, with_metadata), self._tiers.census()
        assert window is not None
        floor, keys = _lowest_floor(censuses + later), window.keys
        if floor is not None:
            if isinstance(point, int):
                whole = window.start + len(keys) == point + after
            else:
                whole = point <= floor and sum(key >= point for key in keys) == after
            if not whole or not keys or keys[-1] >= floor:
                return None
        return replace(window, total=sum(census.total for census in later))

    def _walked_window(self, point: bytes, before: int, after: int) -> Window:
        ordering = self._ordering
        preceding, following = (
            self._tiers.walk(point, False, before),
            self._tiers.walk(point, True, after + 1),
        )
        # A player who moves between two reads could be in both.
        keys = sorted({ordering.player(key): key for key in (*preceding, *following[:after])}.values())
        first = keys[0] if keys else point
        tie = first[: ordering.rank_width]
        if point in self._known:
            self._known[first] = max(self._known[point] - len(preceding), 0)
            if point <= tie:
                self._known[tie] = self._known[first]
        total, (start, ahead) = self._count([first, tie], KEYS_TO_COUNT)
        # Whether there is a next page must not hang on an estimate.
        rest = total - len(keys)
        start = start.at_most(rest - 1) if len(following) > after else Estimate.exactly(max(rest, 0))
        ahead = ahead.at_most(start.most) if ordering.rank_width else start
        if self._exact and keys:
            last_tie = keys[-1][: ordering.rank_width]
            untied = sum(not key.startswith(last_tie) for key in keys)
            self._known = {
                last_tie: start.ahead + untied if untied else ahead.ahead,
                keys[-1] + b"\0": start.ahead + len(keys),
            }
        window = Window(total, None, start.ahead, keys, ahead.ahead, 0, [])
        window.start_margin, window.ahead_margin = start.margin, ahead.margin
        return window

    def _seek(self, censuses: list[ShardCounts], offset: int) -> bytes:
        """The point with `offset` entries before it or, where that is too far to walk, one near it."""
        if offset >= sum(census.total for census in censuses):
            return b"\xff" * (self._ordering.head_width + 1)
        if known := [key for key, position in self._known.items() if position == offset]:
            return known[0]
        floor = _lowest_floor(censuses)
        if floor is None or offset < self._estimate(floor).ahead:
            window = self._hot.window(offset, 0, 1, False)
            return window.keys[0] if window and window.keys else floor or b""
        marks = [floor, *(boundary for boundary in self._tiers.boundaries() if boundary > floor)]
        start = marks[max(bisect_right(marks, offset, key=lambda mark: self._estimate(mark).most) - 1, 0)]
        near = offset < self._hot_limit or offset - self._estimate(start).fewest <= KEYS_TO_SKIP
        if (self._exact or near) and (position := self._counted(start)) is not None:
            skipped = self._tiers.walk(start, True, offset - position)
            point = skipped[-1] + b"\0" if skipped else start
            self._known[point] = position + len(skipped)
            return point
        index = max(bisect_right(marks, offset, key=lambda mark: self._estimate(mark).ahead), 1)
        start, end = marks[index - 1], marks[min(index, len(marks) - 1)]
        low, high = self._estimate(start).ahead, self._estimate(end).ahead
        return key_between(start, end, max(offset - low, 0), high - low)

    def _count(self, keys: Sequence[bytes], worth_reading: int = 0) -> tuple[int, list[Estimate]]:
        """The total, and what is ahead of each key. Within `hotLimit` it is exact even if the top has run low."""
        distinct = list(dict.fromkeys(keys))
        censuses, counts = self._tiers.census(distinct), {}
        for index, key in enumerate(distinct):
            count = estimate(key, (census.tallies[index] for census in censuses))
            doubt = count.most - count.fewest
            if doubt and key in self._known:
                count = Estimate.exactly(self._known[key])
            elif doubt and (self._exact or count.fewest < self._hot_limit or doubt <= worth_reading):
                ahead = self._counted(key)
                count = count if ahead is None else Estimate.exactly(ahead)
            counts[key] = count
        return sum(census.total for census in censuses), [counts[key] for key in keys]

    def _counted(self, key: bytes) -> int | None:
        """`None` if the tail won't hold still for it, and an estimate will do."""
        try:
            return self._tiers.count_before(key)
        except KeepsMoving:
            if self._exact:
                raise
            return None

    def _estimate(self, key: bytes) -> Estimate:
        return estimate(key, (census.tallies[0] for census in self._tiers.census([key])))


def _lowest_floor(censuses: list[ShardCounts]) -> bytes | None:
    return min((census.floor for census in censuses if census.floor is not None), default=None)
