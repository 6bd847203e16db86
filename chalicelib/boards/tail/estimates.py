"""Estimates how many entries are ahead of a key, from each shard's count."""

from collections.abc import Iterable
from typing import NamedTuple

from chalicelib.boards.index.models import Margin


class Estimate(NamedTuple):
    """The true count is from `fewest` to `most`."""

    ahead: int
    fewest: int
    most: int

    @classmethod
    def exactly(cls, ahead: int) -> "Estimate":
        return cls(ahead, ahead, ahead)

    @property
    def margin(self) -> Margin | None:
        return None if self.fewest == self.most else Margin(self.ahead - self.fewest, self.most - self.ahead)

    def at_most(self, limit: int) -> "Estimate":
        return Estimate(*(min(count, max(limit, 0)) for count in self))


class PartialCount(NamedTuple):
    """One shard's count of the entries ahead of a key."""

    certain: int
    # The entries in the key's own bucket, from `start` to `end`. Any number of them may be ahead.
    uncertain: int
    start: bytes
    end: bytes


def estimate(key: bytes, partials: Iterable[PartialCount]) -> Estimate:
    """Assumes that a bucket's keys are evenly spread."""
    certain, uncertain, likely = 0, 0, 0.0
    for partial in partials:
        certain += partial.certain
        if partial.uncertain:
            uncertain += partial.uncertain
            low, high, own = _as_numbers(partial.start, partial.end, key)
            likely += partial.uncertain * ((own - low) / max(high - low, 1))
    return Estimate(certain + round(likely), certain, certain + uncertain)


def key_between(start: bytes, end: bytes, steps: int, out_of: int) -> bytes:
    low, high = _as_numbers(start, end)
    return (low + (high - low) * steps // max(out_of, steps, 1)).to_bytes(max(len(start), len(end)) + 1)


def _as_numbers(*keys: bytes) -> list[int]:
    width = max(map(len, keys)) + 1
    return [int.from_bytes(key.ljust(width, b"\0")) for key in keys]
