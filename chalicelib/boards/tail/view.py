"""The view of a ranking that has a tail. It decides which ranks are counted exactly and which are estimated."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from chalicelib.boards.index.models import Counts, LiveView, Place, Point, Window
from chalicelib.boards.model.board import Board
from chalicelib.boards.tail.estimates import Estimate, estimate, key_between
from chalicelib.boards.tail.store.reader import CountInterrupted, ShardCounts, TailReader

# The most keys that a page reads to make its ranks exact.
KEYS_TO_COUNT = 1000
# The most keys that a page skips to start exactly at its offset.
KEYS_TO_SKIP = 10_000


class RankingWithTail:
    """`hot` reads only Redis. With `exact`, which is for closing a sealed ranking, nothing is estimated."""

    def __init__(self, reader: TailReader, hot: LiveView, board: Board, exact: bool) -> None:
        self._reader = reader
        self._hot = hot
        self._ordering = board.ordering
        self._hot_limit = board.live.hot_limit or 0
        self._exact = exact
        # How many entries sort before a key. A sealed ranking doesn't change, so its pages reuse these counts.
        self._positions: dict[bytes, int] = {}

    def standings(self, player_ids: Sequence[str]) -> dict[str, bytes]:
        return self._reader.standings(player_ids)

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
        """An item always agrees with DynamoDB's index, so only cached players need checking."""
        player_ids = [self._ordering.player(key) for key in keys]
        held, cached = self._hot.holds(keys), self._reader.cached_standings(player_ids)
        return [found or player_id not in cached for found, player_id in zip(held, player_ids, strict=True)]

    def window(self, point: Point, before: int, after: int, with_metadata: bool) -> Window | None:
        if isinstance(point, str):
            standing = self.standings([point]).get(point)
            if standing is None:
                return None
            point = self._ordering.key(point, standing)
        shard_counts = self._reader.counts()
        if window := self._hot_window(shard_counts, point, before, after, with_metadata):
            return window
        if not self._exact:
            self._positions = {}
        key = self._seek(shard_counts, point) if isinstance(point, int) else point
        window = self._walked_window(key, before, after)
        if isinstance(point, int) and not window.keys and point < window.total:
            # The estimate has overshot the last entry.
            window = self._walked_window(key, min(after, window.total - point), 0)
        if with_metadata:
            player_ids = [self._ordering.player(key) for key in window.keys]
            standings = self.standings(player_ids)
            window.standings = [standings.get(player_id, b"") for player_id in player_ids]
        window.updated_at = max((c.updated_at for c in shard_counts if c.updated_at), default=None)
        return window

    def _hot_window(
        self, earlier: list[ShardCounts], point: int | bytes, before: int, after: int, with_metadata: bool
    ) -> Window | None:
        """Reads the window from Redis alone. `None` unless all of it lies above every shard's cutoff."""
        cutoff = _first_cutoff(earlier)
        if cutoff is not None and isinstance(point, bytes) and point > cutoff:
            return None
        window, later = self._hot.window(point, before, after, with_metadata), self._reader.counts()
        assert window is not None
        cutoff, keys = _first_cutoff(earlier + later), window.keys
        if cutoff is not None:
            if isinstance(point, int):
                whole = window.start + len(keys) == point + after
            else:
                whole = point <= cutoff and sum(key >= point for key in keys) == after
            if not whole or not keys or keys[-1] >= cutoff:
                return None
        return replace(window, total=sum(counts.total for counts in later))

    def _walked_window(self, point: bytes, before: int, after: int) -> Window:
        ordering = self._ordering
        preceding = self._reader.walk(point, False, before)
        following = self._reader.walk(point, True, after + 1)
        # A player who moves between two reads could be in both.
        keys = sorted({ordering.player(key): key for key in (*preceding, *following[:after])}.values())
        first = keys[0] if keys else point
        tie = first[: ordering.rank_width]
        if point in self._positions:
            self._positions[first] = max(self._positions[point] - len(preceding), 0)
            if point <= tie:
                self._positions[tie] = self._positions[first]
        total, (start, ahead) = self._count([first, tie], KEYS_TO_COUNT)
        # Whether there is a next page must not depend on an estimate.
        rest = total - len(keys)
        start = start.at_most(rest - 1) if len(following) > after else Estimate.exactly(max(rest, 0))
        ahead = ahead.at_most(start.most) if ordering.rank_width else start
        if self._exact and keys:
            last_tie = keys[-1][: ordering.rank_width]
            untied = sum(not key.startswith(last_tie) for key in keys)
            self._positions = {
                last_tie: start.ahead + untied if untied else ahead.ahead,
                keys[-1] + b"\0": start.ahead + len(keys),
            }
        window = Window(total, None, start.ahead, keys, ahead.ahead, 0, [])
        window.start_margin, window.ahead_margin = start.margin, ahead.margin
        return window

    def _seek(self, shard_counts: list[ShardCounts], offset: int) -> bytes:
        """The point with `offset` entries before it or, where that is too far to walk, one near it."""
        if offset >= sum(counts.total for counts in shard_counts):
            return b"\xff" * (self._ordering.head_width + 1)
        if known := [key for key, position in self._positions.items() if position == offset]:
            return known[0]
        cutoff = _first_cutoff(shard_counts)
        if cutoff is None or offset < self._estimate(cutoff).ahead:
            window = self._hot.window(offset, 0, 1, False)
            return window.keys[0] if window and window.keys else cutoff or b""
        starts = [cutoff, *(start for start in self._reader.boundaries() if start > cutoff)]
        start = starts[max(bisect_right(starts, offset, key=lambda key: self._estimate(key).most) - 1, 0)]
        near = offset < self._hot_limit or offset - self._estimate(start).fewest <= KEYS_TO_SKIP
        if (self._exact or near) and (position := self._exact_count(start)) is not None:
            skipped = self._reader.walk(start, True, offset - position)
            point = skipped[-1] + b"\0" if skipped else start
            self._positions[point] = position + len(skipped)
            return point
        index = max(bisect_right(starts, offset, key=lambda key: self._estimate(key).ahead), 1)
        start, end = starts[index - 1], starts[min(index, len(starts) - 1)]
        low, high = self._estimate(start).ahead, self._estimate(end).ahead
        return key_between(start, end, max(offset - low, 0), high - low)

    def _count(self, keys: Sequence[bytes], max_to_read: int = 0) -> tuple[int, list[Estimate]]:
        """The total, and the entries ahead of each key. Within `hotLimit` that is exact, even before a refill."""
        distinct = list(dict.fromkeys(keys))
        shard_counts, ahead = self._reader.counts(distinct), {}
        for index, key in enumerate(distinct):
            count = estimate(key, (counts.per_key[index] for counts in shard_counts))
            uncertain = count.most - count.fewest
            if uncertain and key in self._positions:
                count = Estimate.exactly(self._positions[key])
            elif uncertain and (self._exact or count.fewest < self._hot_limit or uncertain <= max_to_read):
                exact = self._exact_count(key)
                count = count if exact is None else Estimate.exactly(exact)
            ahead[key] = count
        return sum(counts.total for counts in shard_counts), [ahead[key] for key in keys]

    def _exact_count(self, key: bytes) -> int | None:
        """`None` if evictions keep interrupting the count, and an estimate will do."""
        try:
            return self._reader.count_before(key)
        except CountInterrupted:
            if self._exact:
                raise
            return None

    def _estimate(self, key: bytes) -> Estimate:
        return estimate(key, (counts.per_key[0] for counts in self._reader.counts([key])))


def _first_cutoff(shard_counts: list[ShardCounts]) -> bytes | None:
    return min((counts.cutoff for counts in shard_counts if counts.cutoff is not None), default=None)
