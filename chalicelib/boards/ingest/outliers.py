"""The outlier check: a fence drawn from the board's own top tail.

    fence = q99 + tolerance × (q99 − q90)

where q99 and q90 are the scores 1% and 10% of the way down the all-time ranking. Quantiles, because the
cheats themselves would drag a mean and a deviation; from the tail, because scores are rarely symmetric.
"""

from collections.abc import Callable

from chalicelib.boards.model.anti_cheat import OutlierRule


def fence(rule: OutlierRule, total: int, merit_at: Callable[[int], int]) -> int | None:
    """The highest merit (a score, signed so that more is better) that is not held. `None` on a small board."""
    if total < rule.min_players:
        return None
    top = merit_at(total // 100)
    # Where the tail is all tied it has no width, so a wider part of the board is measured.
    width = top - merit_at(total // 10) or top - merit_at(total // 2) or max(abs(top), 1)
    return top + rule.tolerance * width
