"""A board's seasons, numbered from 1. One ends at the next time of a cron expression, or when an admin says so."""

import re
from bisect import bisect_right

import msgspec
from msgspec.structs import replace

from chalicelib.boards.model.cron import Cron
from chalicelib.boards.model.periods import NEVER, Span
from chalicelib.clock import SECOND
from chalicelib.errors import InvalidInput, quoted

# A board is read on every request, so the list of its seasons' ends must not grow with age.
_ARCHIVED_ENDS_KEPT = 24
# The limit for seasons that are not archived yet.
_MOST_ENDS_ADDED = 1000


class Seasons(msgspec.Struct, frozen=True, omit_defaults=True):
    """Past ends are listed in `bounds`, and later ones are worked out from `cron`."""

    # The start of season `first`, then its end and those of the following seasons. All are whole seconds.
    bounds: tuple[int, ...]
    first: int = 1
    cron: str | None = None
    timezone: str = "UTC"
    # When `cron` was set. It applies only from then on.
    cron_from: int = 0

    def at(self, instant: int) -> Span | None:
        """`None` before the first season that is remembered."""
        if instant < self.bounds[0]:
            return None
        index = bisect_right(self.bounds, instant) - 1 + self._cron_ends_until(instant)
        return Span(str(self.first + index), self._bound(index), self._bound(index + 1))

    def end_of(self, number: int) -> int:
        """For a forgotten season, an instant by which it had ended."""
        return self._bound(max(0, number - self.first + 1))

    def ended(self, at: int) -> "Seasons":
        passed = self._listed_until(at, _MOST_ENDS_ADDED)
        return passed if passed.bounds[-1] >= at else replace(passed, bounds=(*passed.bounds, at))

    def following(self, cron: str | None, timezone: str, now: int) -> "Seasons":
        if (cron, timezone) == (self.cron, self.timezone):
            return self
        return replace(self._listed_until(now, _MOST_ENDS_ADDED), cron=cron, timezone=timezone, cron_from=now)

    def shortened(self, archived_until: int) -> "Seasons":
        listed = self._listed_until(archived_until, _ARCHIVED_ENDS_KEPT)
        forgotten = max(0, sum(end <= archived_until for end in listed.bounds[1:]) - _ARCHIVED_ENDS_KEPT)
        return replace(listed, bounds=listed.bounds[forgotten:], first=listed.first + forgotten)

    def _listed_until(self, until: int, most: int) -> "Seasons":
        """Adds the cron's ends to `bounds`. If they are more than `most`, the seasons before those are forgotten."""
        added = self._cron_ends_until(until)
        stop = len(self.bounds) + added
        start = stop - most - 1 if added > most else 0
        return replace(self, bounds=tuple(map(self._bound, range(start, stop))), first=self.first + start)

    def _bound(self, index: int) -> int:
        """`bounds[index]`, continued past the list's end by the cron expression."""
        if index < len(self.bounds):
            return self.bounds[index]
        if self.cron is None:
            return NEVER
        return Cron(self.cron, self.timezone).nth(self._cron_start, index - len(self.bounds) + 1)

    def _cron_ends_until(self, instant: int) -> int:
        return Cron(self.cron, self.timezone).count(self._cron_start, instant) if self.cron else 0

    @property
    def _cron_start(self) -> int:
        return max(self.bounds[-1], self.cron_from)


def season_number(key: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", key):
        raise InvalidInput(f"periodKey {quoted(key)} is not a season's number such as 3", field="periodKey")
    return int(key)


def next_whole_second(instant: int) -> int:
    return instant - instant % SECOND + SECOND
