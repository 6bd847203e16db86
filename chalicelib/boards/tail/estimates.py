"""From what each shard knows of a key to how many entries are ahead of it."""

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


class ShardCount(NamedTuple):
    """In one shard, `certain` entries are ahead of a key, and so is some of the tail from `start` to `end`."""

    certain: int
    doubtful: int
    start: bytes
    end: bytes


def estimate(key: bytes, tallies: Iterable[ShardCount]) -> Estimate:
    """A bucket's keys are taken to be evenly spread."""
    certain, doubtful, likely = 0, 0, 0.0
    for tally in tallies:
        certain += tally.certain
        if tally.doubtful:
            doubtful += tally.doubtful
            low, high, own = _as_numbers(tally.start, tally.end, key)
            likely += tally.doubtful * ((own - low) / max(high - low, 1))
    return Estimate(certain + round(likely), certain, certain + doubtful)


def key_between(start: bytes, end: bytes, steps: int, out_of: int) -> bytes:
    low, high = _as_numbers(start, end)
    return (low + (high - low) * steps // max(out_of, steps, 1)).to_bytes(max(len(start), len(end)) + 1)


def _as_numbers(*keys: bytes) -> list[int]:
    width = max(map(len, keys)) + 1
    return [int.from_bytes(key.ljust(width, b"\0")) for key in keys]
