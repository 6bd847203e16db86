"""How a ranking's scores are spread: counts between evenly spaced scores, without reading its entries."""

from itertools import accumulate, count, pairwise
from typing import NamedTuple

from chalicelib.boards.index.service import OpenRanking
from chalicelib.boards.model.sort_key import Order


class Bucket(NamedTuple):
    """Both bounds are scaled scores, and belong to the bucket."""

    lowest: int
    highest: int
    players: int


class ScoreDistribution(NamedTuple):
    """Lowest scores first. For an archived ranking, the buckets hold only the entries that the archive keeps."""

    buckets: list[Bucket]
    total: int
    exact: bool = True


def distribution_of(opened: OpenRanking, most_buckets: int) -> ScoreDistribution:
    """If a score beyond either end arrives during the count, it goes in the bucket at that end."""
    ordering, view = opened.board.ordering, opened.view
    first = view.window(0, 0, 1, with_metadata=False)
    last = view.window(b"\xff" * (ordering.head_width + 1), 1, 0, with_metadata=False)
    assert first is not None and last is not None  # Only a player can be absent.
    scores = [ordering.score(key) for key in (*first.keys, *last.keys)]
    if not scores:
        return ScoreDistribution([], first.total)

    starts = _starts(min(scores), max(scores), most_buckets)
    ascending = opened.board.settings.order is Order.ASC
    # The best score that each bucket can hold, from the second best bucket on.
    edges = list(starts[1:]) if ascending else [start - 1 for start in reversed(starts[1:])]
    counts = view.count_before([ordering.tie([edge]) for edge in edges])
    kept = counts.total if last.kept is None else last.kept
    # Estimates can fall from one edge to the next. A running maximum keeps buckets from going negative.
    ahead = accumulate((min(before, kept) for before in (0, *counts.before, kept)), max)
    best_first = [upper - lower for lower, upper in pairwise(ahead)]
    sizes = zip(starts, best_first if ascending else reversed(best_first), strict=True)
    buckets = [Bucket(start, start + starts.step - 1, players) for start, players in sizes]
    return ScoreDistribution(buckets, counts.total, exact=not any(counts.margins))


def _starts(lowest: int, highest: int, most_buckets: int) -> range:
    """Multiples of a round width, so that the buckets stay the same while scores change.

    Scores on both sides of zero need two buckets at any width.
    """
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(width for width in widths if highest // width - lowest // width < max(most_buckets, 2))
    return range(lowest // width * width, highest + 1, width)
