"""Ranges with open or closed edges, compared without division."""

from dataclasses import dataclass
from decimal import Decimal

from chalicelib.amounts import scale
from chalicelib.errors import InvalidInput
from chalicelib.fantasy.rules.models import STAT_DECIMALS, Range


@dataclass(frozen=True, slots=True)
class Interval:
    """Edges are scaled by `STAT_UNIT`. `None` means unbounded."""

    low: int | None
    low_open: bool
    high: int | None
    high_open: bool

    @classmethod
    def of(cls, definition: Range, field: str) -> "Interval":
        low = _edge(definition.at_least, definition.above, field, "atLeast", "above")
        high = _edge(definition.at_most, definition.below, field, "atMost", "below")
        if low is None and high is None:
            raise InvalidInput(f"{field} needs one of atLeast, above, atMost and below", field=field)
        interval = cls(low, definition.above is not None, high, definition.below is not None)
        if interval.ends_before(interval):
            raise InvalidInput(f"{field} holds no value: its edges are the wrong way round", field=field)
        return interval

    def holds(self, numerator: int, denominator: int = 1) -> bool:
        """Whether the fraction is in range. `denominator` must be positive. For integers, a > b is a >= b + 1."""
        if self.low is not None and numerator < self.low * denominator + self.low_open:
            return False
        return self.high is None or numerator <= self.high * denominator - self.high_open

    def overlaps(self, other: "Interval") -> bool:
        return not self.ends_before(other) and not other.ends_before(self)

    def ends_before(self, other: "Interval") -> bool:
        if self.high is None or other.low is None:
            return False
        return self.high < other.low or (self.high == other.low and (self.high_open or other.low_open))


def _edge(closed: Decimal | None, open_: Decimal | None, field: str, *names: str) -> int | None:
    if closed is not None and open_ is not None:
        raise InvalidInput(f"{field} may have {names[0]} or {names[1]}, not both", field=field)
    if closed is not None:
        return scale(closed, STAT_DECIMALS, f"{field}.{names[0]}")
    return None if open_ is None else scale(open_, STAT_DECIMALS, f"{field}.{names[1]}")
