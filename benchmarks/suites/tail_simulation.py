"""Tail ranks among 500 million simulated scores: the real histogram and estimate, with arrays for the stores.

Each of 128 shards grows by doubling. After each step, its histogram is updated as the evictor would update it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from benchmarks.report import Report
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.estimates import PartialCount, estimate
from chalicelib.boards.tail.histogram import Histogram
from chalicelib.boards.tail.models import TailShard

SCORES = 500_000_000
SHARDS = 128
HOT_LIMIT = 10_000
PROBES = 1000

# An entry is one word: how far its score is below the highest, then its place in the order of arrival.
_ARRIVAL_BITS = 29
_ARRIVAL = (1 << _ARRIVAL_BITS) - 1
_HIGHEST = (1 << 34) - 1
_FIRST_STAMP, _STAMP_STEP = 1_800_000_000_000_000 << 10, 10 << 10

# Makes scores from a random generator and each score's time of arrival, from 0 to 1.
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
    """Sorted words, each turned into a sort key only when it is read."""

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
        if shard == 0:
            # Half of the probes favour the top. Each is counted both with `first` ties and with `shared` ties.
            near_top = np.geomspace(histogram.hot, len(words) - 1, PROBES // 2).astype(int)
            chosen = words[
                np.concatenate([near_top, chance.integers(histogram.hot, len(words), PROBES // 2)])
            ]
            probes = np.concatenate([chosen, chosen & ~_ARRIVAL])
            keys = [_sort_key(word) for word in chosen.tolist()]
            keys += [key[:8] for key in keys]
            ahead, partials = np.zeros(len(keys), int), [list[PartialCount]() for _ in keys]
        own_ahead = np.searchsorted(words, probes)
        ahead += own_ahead
        size += len(histogram.pack())
        totals = list(accumulate(histogram.counts, initial=histogram.hot))
        for key, found, true_count in zip(keys, partials, own_ahead.tolist(), strict=True):
            index = bisect_right(histogram.starts, key) - 1
            if key <= _sort_key(int(words[histogram.hot])):  # Above the cutoff, Redis counts.
                found.append(PartialCount(true_count, 0, b"", b""))
            else:
                bounds = (*histogram.starts[index : index + 2], b"")[:2]
                found.append(PartialCount(totals[index], histogram.counts[index], *bounds))

    likely, fewest, most = np.array([estimate(*pair) for pair in zip(keys, partials, strict=True)]).T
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
    hot = TailShard(Layout("simulated", SHARDS, HOT_LIMIT), shard, "", 16).max_hot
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
