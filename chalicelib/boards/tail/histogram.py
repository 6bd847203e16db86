"""Exact counts of a tail's sort keys, in buckets whose boundaries are taken from the keys themselves.

A bucket may hold a hundredth of the entries ahead of it. A rank is therefore known to within 1% for any distribution
of scores, and the number of buckets grows with the logarithm of the tail. The counts are stored as running totals,
so a reader needs only one binary search. The evictor replaces the whole histogram at each commit.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

_BUCKETS_PER_RANK = 200
_SMALLEST_BUCKET = 4
# One read of this many keys costs less than two reads with a gap between them.
_GAP_WORTH_READING = 2_000
_LONGEST_RUN = 50_000
_TOTAL_BYTES = 6
# No sort key has a player's id within this many bytes.
_SHORTEST_HEAD = 16


class CountMismatch(Exception):
    """The histogram and the keys that it should count disagree."""


class BucketRun(NamedTuple):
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
        """One byte for the width of a record, then a record for each bucket: keys before it, start's length, start."""
        longest = max(map(len, self.starts))
        records = (
            total.to_bytes(_TOTAL_BYTES) + len(start).to_bytes() + start.ljust(longest, b"\0")
            for start, total in zip(self.starts, accumulate(self.counts, initial=0), strict=False)
        )
        return (_TOTAL_BYTES + 1 + longest).to_bytes() + b"".join(records)

    def change(self, removed: Sequence[bytes], added: Sequence[bytes]) -> None:
        """Both must be sorted. A bucket that holds only new keys is split at once, since that needs no recount."""
        starts: list[bytes] = []
        counts: list[int] = []
        ahead = self.hot
        ends = [*self.starts[1:], None]
        spans = zip(self.starts, ends, self.counts, self._spans(removed), self._spans(added), strict=True)
        for start, end, count, gone, new in spans:
            kept = count - len(gone)
            if kept < 0:
                raise CountMismatch
            if new and not kept:
                own = added[new.start : new.stop]
                boundaries, sizes = _split(own, ahead)
                # Not the keys themselves: a boundary would keep a player's id after their erasure.
                low, high = _widened(bytes(own[0]), own[-1] + b"\0", _SHORTEST_HEAD)
                starts += (start, max(start, low), *boundaries, high if end is None else min(high, end))
                counts += (0, *sizes, 0)
            else:
                starts.append(start)
                counts.append(kept + len(new))
            ahead += kept + len(new)
        self.starts, self.counts = starts, counts
        self._join_small_buckets()

    def overfull(self) -> list[BucketRun]:
        """The runs of buckets that have grown too large, and need a `recount`."""
        runs: list[BucketRun] = []
        totals = list(accumulate(self.counts, initial=0))
        first = last = 0
        for index, count in enumerate(self.counts):
            if count <= 2 * _bucket_size(self.hot + totals[index]):
                continue
            near = totals[index] - totals[last + 1] <= _GAP_WORTH_READING
            if runs and near and totals[index + 1] - totals[first] <= _LONGEST_RUN:
                runs.pop()
            else:
                first = index
            last = index
            size = totals[last + 1] - totals[first]
            runs.append(BucketRun(self.starts[first], self.starts[last + 1], size))
        return runs

    def recount(self, run: BucketRun, keys: Sequence[bytes]) -> None:
        """Splits a run into new buckets, given all of its keys in order."""
        if len(keys) != run.size:
            raise CountMismatch
        first, end = bisect_left(self.starts, run.start), bisect_left(self.starts, run.end)
        boundaries, sizes = _split(keys, self.hot + sum(self.counts[:first]))
        self.starts[first + 1 : end] = boundaries
        self.counts[first:end] = sizes

    def _spans(self, keys: Sequence[bytes]) -> Iterator[range]:
        """For each bucket, the positions of its keys."""
        positions = [bisect_left(keys, start) for start in self.starts]
        return (range(low, high) for low, high in pairwise([*positions, len(keys)]))

    def _join_small_buckets(self) -> None:
        """Keeps the empty bucket at each end, where new keys land if the board's scores drift."""
        filled = [index for index, count in enumerate(self.counts) if count]
        starts, counts, ahead = [b""], [0], self.hot
        for index in filled:
            count = self.counts[index]
            if counts[-1] and 5 * (counts[-1] + count) <= 6 * _bucket_size(ahead):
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


def _bucket_size(ahead: int) -> int:
    """The size of a new bucket with this many entries ahead of it. It is split when it has doubled."""
    return max(_SMALLEST_BUCKET, ahead // _BUCKETS_PER_RANK)


def _split(keys: Sequence[bytes], ahead: int) -> tuple[list[bytes], list[int]]:
    """The boundaries between buckets of sorted keys, and the buckets' sizes."""
    positions = [0]
    while (following := positions[-1] + _bucket_size(ahead + positions[-1])) < len(keys):
        positions.append(following)
    boundaries = [separator(keys[position - 1], keys[position]) for position in positions[1:]]
    return boundaries, [high - low for low, high in pairwise([*positions, len(keys)])]


def separator(low: bytes, high: bytes) -> bytes:
    """The shortest prefix of `high` that sorts after `low`. It seldom includes any of the player's id."""
    shared = next((i for i, (a, b) in enumerate(zip(low, high, strict=False)) if a != b), len(low))
    return high[: shared + 1]


def _widened(first: bytes, end: bytes, width: int) -> tuple[bytes, bytes]:
    """Moves two boundaries outwards to fit `width` bytes. The longest boundary sets every record's size."""
    stem = end[:width].rstrip(b"\xff")
    if len(end) > width and stem:
        end = stem[:-1] + (stem[-1] + 1).to_bytes()
    return first[:width], end
