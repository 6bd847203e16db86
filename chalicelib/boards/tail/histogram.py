"""Exact counts of a tail's sort keys, in buckets whose boundaries are taken from the keys themselves.

A bucket may hold a hundredth of what is ahead of it, so a rank is known to within 1% whatever the scores look
like, and the number of buckets grows with the logarithm of the tail. It is stored as running totals: a reader
needs one binary search and no sum, and the one writer replaces it whole.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

_BUCKETS_PER_RANK = 200
_SMALLEST_CUT = 4
# One read of this many keys costs less than two reads with a gap between them.
_GAP_WORTH_READING = 2_000
_LONGEST_RUN = 50_000
_TOTAL_BYTES = 6


class Miscounted(Exception):
    """The histogram and the keys that it should count disagree."""


class Run(NamedTuple):
    """Neighbouring buckets: `size` keys from `start` up to, and not including, `end`."""

    start: bytes
    end: bytes
    size: int


@dataclass
class Histogram:
    """Bucket `i` counts the keys from `starts[i]` up to the next start. The first and the last are empty.

    `hot` is how many entries rank ahead of the whole tail.
    """

    hot: int
    starts: list[bytes] = field(default_factory=lambda: [b""])
    counts: list[int] = field(default_factory=lambda: [0])

    @classmethod
    def unpack(cls, packed: bytes, hot: int) -> "Histogram":
        if not packed:
            return cls(hot)
        records = [packed[at : at + packed[0]] for at in range(1, len(packed), packed[0])]
        totals = [int.from_bytes(record[:_TOTAL_BYTES]) for record in records]
        starts = [record[_TOTAL_BYTES + 1 :][: record[_TOTAL_BYTES]] for record in records]
        return cls(hot, starts, [*(after - before for before, after in pairwise(totals)), 0])

    def pack(self) -> bytes:
        """A record's width, then for each bucket the keys before it, its start's length, and its start."""
        longest = max(map(len, self.starts))
        records = (
            total.to_bytes(_TOTAL_BYTES) + len(start).to_bytes() + start.ljust(longest, b"\0")
            for start, total in zip(self.starts, accumulate(self.counts, initial=0), strict=False)
        )
        return (_TOTAL_BYTES + 1 + longest).to_bytes() + b"".join(records)

    def change(self, removed: Sequence[bytes], added: Sequence[bytes]) -> None:
        """Both are sorted. Keys that land in an empty bucket are all of it, so it is cut without a recount."""
        starts: list[bytes] = []
        counts: list[int] = []
        ahead = self.hot
        spans = zip(self.starts, self.counts, self._spans(removed), self._spans(added), strict=True)
        for start, count, gone, new in spans:
            kept = count - len(gone)
            if kept < 0:
                raise Miscounted
            if new and not kept:
                own = added[new.start : new.stop]
                cuts, sizes = _cut(own, ahead)
                starts += (start, bytes(own[0]), *cuts, own[-1] + b"\0")
                counts += (0, *sizes, 0)
            else:
                starts.append(start)
                counts.append(kept + len(new))
            ahead += kept + len(new)
        self.starts, self.counts = starts, counts
        self._join_small_buckets()

    def overfull(self) -> list[Run]:
        """The stretches to `recount`."""
        runs: list[Run] = []
        totals = list(accumulate(self.counts, initial=0))
        first = last = 0
        for index, count in enumerate(self.counts):
            if count <= 2 * _size_after(self.hot + totals[index]):
                continue
            near = totals[index] - totals[last + 1] <= _GAP_WORTH_READING
            if runs and near and totals[index + 1] - totals[first] <= _LONGEST_RUN:
                runs.pop()
            else:
                first = index
            last = index
            runs.append(Run(self.starts[first], self.starts[last + 1], totals[last + 1] - totals[first]))
        return runs

    def recount(self, run: Run, keys: Sequence[bytes]) -> None:
        """Cuts a run anew, given all of its keys in order."""
        if len(keys) != run.size:
            raise Miscounted
        first, end = bisect_left(self.starts, run.start), bisect_left(self.starts, run.end)
        cuts, sizes = _cut(keys, self.hot + sum(self.counts[:first]))
        self.starts[first + 1 : end] = cuts
        self.counts[first:end] = sizes

    def _spans(self, keys: Sequence[bytes]) -> Iterator[range]:
        """For each bucket, the positions of its keys."""
        positions = [bisect_left(keys, start) for start in self.starts]
        return (range(low, high) for low, high in pairwise([*positions, len(keys)]))

    def _join_small_buckets(self) -> None:
        """The empty buckets at either end stay: that is where a drifting board's new keys land."""
        filled = [index for index, count in enumerate(self.counts) if count]
        starts, counts, ahead = [b""], [0], self.hot
        for index in filled:
            count = self.counts[index]
            if counts[-1] and 5 * (counts[-1] + count) <= 6 * _size_after(ahead):
                counts[-1] += count
            else:
                ahead += counts[-1]
                starts.append(self.starts[index])
                counts.append(count)
        if filled:
            starts.append(self.starts[filled[-1] + 1])
            counts.append(0)
            starts[1], starts[-1] = _widened(starts[1], starts[-1], max(map(len, starts[2:-1]), default=8))
        self.starts, self.counts = starts, counts


def _size_after(ahead: int) -> int:
    """What a bucket is cut to. It is cut again when it has doubled."""
    return max(_SMALLEST_CUT, ahead // _BUCKETS_PER_RANK)


def _cut(keys: Sequence[bytes], ahead: int) -> tuple[list[bytes], list[int]]:
    """The boundaries between buckets of sorted keys, and the buckets' sizes."""
    positions = [0]
    while (following := positions[-1] + _size_after(ahead + positions[-1])) < len(keys):
        positions.append(following)
    cuts = [separator(keys[position - 1], keys[position]) for position in positions[1:]]
    return cuts, [high - low for low, high in pairwise([*positions, len(keys)])]


def separator(low: bytes, high: bytes) -> bytes:
    """The shortest beginning of `high` that sorts after `low`. It seldom reaches the player's id."""
    shared = next((i for i, (a, b) in enumerate(zip(low, high, strict=False)) if a != b), len(low))
    return high[: shared + 1]


def _widened(first: bytes, end: bytes, width: int) -> tuple[bytes, bytes]:
    """The outer boundaries, moved outwards to fit `width` bytes, because the longest sets every record's size."""
    stem = end[:width].rstrip(b"\xff")
    if len(end) > width and stem:
        end = stem[:-1] + (stem[-1] + 1).to_bytes()
    return first[:width], end
