"""Tail ranks among 500 million simulated scores: the real histogram and estimate, with arrays for the stores.

Each of 128 shards grows by doubling, and is tended after each step as a keeper would tend it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from benchmarks.report import Report
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.estimates import ShardCount, estimate
from chalicelib.boards.tail.histogram import Histogram
from chalicelib.boards.tail.models import Part

SCORES = 500_000_000
SHARDS = 128
HOT_LIMIT = 10_000
PROBES = 1000

# An entry is one word: how far its score is below the highest, then its place in the order of arrival.
_ARRIVAL_BITS = 29
_ARRIVAL = (1 << _ARRIVAL_BITS) - 1
_HIGHEST = (1 << 34) - 1
_FIRST_STAMP, _STAMP_STEP = 1_800_000_000_000_000 << 10, 10 << 10

# From a generator, and how far along each score comes (0 to 1), to scores.
Shape = Callable[[np.random.Generator, np.ndarray], np.ndarray]
SHAPES: dict[str, Shape] = {
    "wide": lambda chance, when: 2 ** chance.uniform(0, 34, len(when)),
    "clustered": lambda chance, when: chance.normal(chance.choice([1e6, 1e9, 1.001e9], len(when)), 2000),
    "mostly tied": lambda chance, when: 100 * chance.geometric(0.6, len(when)),
    "drifting": lambda chance, when: chance.normal(1e8 + 1e9 * when, 1e7),
}


def run(report: Report) -> None:
    for name, shape in SHAPES.items():
        _simulate(report, name, shape)


class _SortKeys(Sequence[bytes]):
    """Sorted words, spelled out as sort keys only where they are looked at."""

    def __init__(self, words: Any) -> None:
        self._words = memoryview(words)

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: Any) -> Any:
        found = self._words[index]
        return _sort_key(found) if isinstance(found, int) else _SortKeys(found)


def _sort_key(word: int) -> bytes:
    tie = 2**63 - 1 - _HIGHEST + (word >> _ARRIVAL_BITS)
    return (tie << 64 | _FIRST_STAMP + (word & _ARRIVAL) * _STAMP_STEP).to_bytes(16) + b"player"


def _simulate(report: Report, name: str, shape: Shape) -> None:
    chance, size = np.random.default_rng(1), 0
    keys: list[bytes] = []
    for shard in range(SHARDS):
        words, histogram = _grown(shard, shape, chance)
        if (
            shard == 0
        ):  # As many near the top as there are anywhere, each as `first` and as `shared` ties count it.
            near_top = np.geomspace(histogram.hot, len(words) - 1, PROBES // 2).astype(int)
            chosen = words[
                np.concatenate([near_top, chance.integers(histogram.hot, len(words), PROBES // 2)])
            ]
            probes = np.concatenate([chosen, chosen & ~_ARRIVAL])
            keys = [_sort_key(word) for word in chosen.tolist()]
            keys += [key[:8] for key in keys]
            ahead, tallies = np.zeros(len(keys), int), [list[ShardCount]() for _ in keys]
        own_ahead = np.searchsorted(words, probes)
        ahead += own_ahead
        size += len(histogram.pack())
        totals = list(accumulate(histogram.counts, initial=histogram.hot))
        for key, found, true_count in zip(keys, tallies, own_ahead.tolist(), strict=True):
            index = bisect_right(histogram.starts, key) - 1
            if key <= _sort_key(int(words[histogram.hot])):  # Above the floor, Redis counts.
                found.append(ShardCount(true_count, 0, b"", b""))
            else:
                bounds = (*histogram.starts[index : index + 2], b"")[:2]
                found.append(ShardCount(totals[index], histogram.counts[index], *bounds))

    likely, fewest, most = np.array([estimate(*pair) for pair in zip(keys, tallies, strict=True)]).T
    outside = int(np.sum((ahead < fewest) | (ahead > most)))
    errors = np.abs(likely - ahead) / (ahead + 1)
    first, shared = (float(np.percentile(half, 99)) for half in np.split(errors, 2))
    measured = (
        f"p99 error {first:.3%}, or {shared:.3%} with shared ties; {outside} of {len(keys):,} outside their "
        f"bounds, the widest {np.max((most - fewest) / (ahead + 1)):.2%} of the rank; histograms {size / 1e6:.1f} MB"
    )
    work = f"Tail rank, {SCORES // 10**6}M simulated scores in {SHARDS} shards: {name}"
    report.add(
        work, measured, "p99 under 1%; 10 MB", max(first, shared) < 0.01 and size < 10**7 and not outside
    )


def _grown(shard: int, shape: Shape, chance: np.random.Generator) -> tuple[np.ndarray, Histogram]:
    """A shard's entries in order, and the histogram of those that are not hot."""
    hot = Part(Layout("simulated", SHARDS, HOT_LIMIT), shard, "", 16).most_hot
    words, histogram = np.empty(0, np.int64), Histogram(hot)
    while len(words) < SCORES // SHARDS:
        arrivals = np.arange(len(words), min(2 * len(words) + 1000, SCORES // SHARDS)) * SHARDS + shard
        scores = np.clip(shape(chance, arrivals / SCORES), 0, _HIGHEST).astype(np.int64)
        new = (_HIGHEST - scores) << _ARRIVAL_BITS | arrivals
        contending = np.sort(np.concatenate([words[:hot], new]))
        histogram.change([], _SortKeys(contending[hot:]))
        words = np.sort(np.concatenate([words[hot:], contending]), kind="stable")
        tail = _SortKeys(words[hot:])
        for run in histogram.overfull():
            histogram.recount(run, tail[bisect_left(tail, run.start) : bisect_left(tail, run.end)])
    return words, histogram
