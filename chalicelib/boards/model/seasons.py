"""A board's seasons, numbered from 1. One ends at the next time of a cron expression, or when an admin says so."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import msgspec

from chalicelib.boards.model.periods import NEVER, Span
from chalicelib.clock import SECOND, to_datetime, to_instant
from chalicelib.errors import InvalidInput, quoted

# Of archived seasons. A board is read on every request, so it must not grow with age.
_ENDS_REMEMBERED = 24
_MAX_CRON_LENGTH = 200
_AT_MOST_HOURLY = re.compile(r"[0-9]+( [!-~]+){4}")


class Seasons(msgspec.Struct, frozen=True, omit_defaults=True):
    """Ends that have come to pass are written down; later ones are worked out from `cron`."""

    # The start of season `first`, then its end and those of the following ones. All are whole seconds.
    bounds: tuple[int, ...]
    first: int = 1
    cron: str | None = None
    timezone: str = "UTC"
    # `cron` says nothing about the time before it was set.
    cron_from: int = 0

    def at(self, instant: int) -> Span | None:
        """`None` before the first season that is remembered."""
        if instant < self.bounds[0]:
            return None
        return next(span for span in self._spans() if instant < span.ends_at)

    def numbered(self, number: int) -> Span | None:
        """`None` for a season that is forgotten, or that follows one with no end."""
        return None if number < self.first else next(islice(self._spans(), number - self.first, None), None)

    def end_of(self, number: int) -> int:
        """For a forgotten season, an instant by which it had ended."""
        if number < self.first:
            return self.bounds[0]
        span = self.numbered(number)
        return span.ends_at if span else NEVER

    def written_down(self, until: int) -> "Seasons":
        passed = tuple(takewhile(lambda end: end <= until, self._cron_ends()))
        return msgspec.structs.replace(self, bounds=self.bounds + passed)

    def ended(self, at: int) -> "Seasons":
        passed = self.written_down(at)
        return (
            passed if passed.bounds[-1] >= at else msgspec.structs.replace(self, bounds=(*passed.bounds, at))
        )

    def following(self, cron: str | None, timezone: str, now: int) -> "Seasons":
        if (cron, timezone) == (self.cron, self.timezone):
            return self
        return msgspec.structs.replace(self.written_down(now), cron=cron, timezone=timezone, cron_from=now)

    def shortened(self, archived_until: int) -> "Seasons":
        archived = sum(end <= archived_until for end in self.bounds[1:])
        forgotten = max(0, archived - _ENDS_REMEMBERED)
        return msgspec.structs.replace(self, bounds=self.bounds[forgotten:], first=self.first + forgotten)

    def _spans(self) -> Iterator[Span]:
        number, starts_at = self.first, self.bounds[0]
        for ends in (self.bounds[1:], self._cron_ends(), [NEVER]):
            for ends_at in ends:
                yield Span(str(number), starts_at, ends_at)
                number, starts_at = number + 1, ends_at

    def _cron_ends(self) -> Iterator[int]:
        end = max(self.bounds[-1], self.cron_from)
        while self.cron and (end := _next_time(self.cron, self.timezone, end)) != NEVER:
            yield end


def season_number(key: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", key):
        raise InvalidInput(f"periodKey {quoted(key)} is not a season's number such as 3", field="periodKey")
    return int(key)


def next_whole_second(instant: int) -> int:
    return instant - instant % SECOND + SECOND


def checked_cron(expression: str, field: str) -> str:
    from cronsim import CronSimError

    cron = " ".join(expression.split())
    if len(cron) > _MAX_CRON_LENGTH or not _AT_MOST_HOURLY.fullmatch(cron):
        message = f"{field} must be five cron fields, the first a single minute, such as '0 0 1 */3 *'"
        raise InvalidInput(message, field=field)
    try:
        first = _next_time(cron, "UTC", 0)
    except CronSimError as error:
        raise InvalidInput(f"{field} {quoted(cron)} is not valid: {error}", field=field) from None
    if first == NEVER:
        raise InvalidInput(f"{field} {quoted(cron)} names a day that never comes", field=field)
    return cron


@lru_cache(maxsize=4096)
def _next_time(cron: str, timezone: str, after: int) -> int:
    from cronsim import CronSim

    # In an hour that clocks pass twice, the first time given can be one that has already been.
    times = map(to_instant, CronSim(cron, to_datetime(after).astimezone(ZoneInfo(timezone))))
    return next((instant for instant in times if instant > after), NEVER)
