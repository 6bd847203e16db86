"""The times of a season's cron expression. Finding or counting them stays fast over a span of years."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import takewhile
from zoneinfo import ZoneInfo

from chalicelib.boards.model.periods import NEVER
from chalicelib.clock import to_datetime, to_instant
from chalicelib.errors import InvalidInput, quoted

_MAX_LENGTH = 200
_AT_MOST_HOURLY = re.compile(r"[0-9]+( [!-~]+){4}")
_LAST_YEAR = 2254
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Cron:
    expression: str
    timezone: str

    def count(self, after: int, until: int) -> int:
        """How many times there are later than `after` and no later than `until`."""
        if until <= after:
            return 0
        first, last = self._year_of(after), self._year_of(until)
        whole_years = sum(_count_in_year(self, year) for year in range(first, last))
        return (
            whole_years
            + bisect_right(_times_in_year(self, last), until)
            - bisect_right(_times_in_year(self, first), after)
        )

    def nth(self, after: int, number: int) -> int:
        """The time with this number, from 1, among those later than `after`. `NEVER` if it is too far off."""
        first = self._year_of(after)
        index = bisect_right(_times_in_year(self, first), after) + number - 1
        for year in range(first, _LAST_YEAR + 1):
            if index < _count_in_year(self, year):
                return _times_in_year(self, year)[index]
            index -= _count_in_year(self, year)
        return NEVER

    def _year_of(self, instant: int) -> int:
        return to_datetime(instant).astimezone(ZoneInfo(self.timezone)).year


def checked_cron(expression: str, field: str) -> str:
    from cronsim import CronSim, CronSimError

    cron = " ".join(expression.split())
    if len(cron) > _MAX_LENGTH or not _AT_MOST_HOURLY.fullmatch(cron):
        message = f"{field} must be five cron fields, the first a single minute, such as '0 0 1 */3 *'"
        raise InvalidInput(message, field=field)
    try:
        first = next(CronSim(cron, to_datetime(0)), None)
    except CronSimError as error:
        raise InvalidInput(f"{field} {quoted(cron)} is not valid: {error}", field=field) from None
    if first is None:
        raise InvalidInput(f"{field} {quoted(cron)} names a day that never comes", field=field)
    return cron


@lru_cache(maxsize=65_536)
def _count_in_year(cron: Cron, year: int) -> int:
    return len(_times_in_year(cron, year))


@lru_cache(maxsize=256)
def _times_in_year(cron: Cron, year: int) -> Sequence[int]:
    """In order. The library gives the days and the times of day, which is far quicker than asking it for each."""
    minute, hours, *days = cron.expression.split()
    new_year, zone = datetime(year, 1, 1, tzinfo=UTC), ZoneInfo(cron.timezone)
    offsets = [
        t - to_instant(new_year) for t in _times_between(f"{minute} {hours} * * *", new_year, new_year + _DAY)
    ]
    times: set[int] = set()
    for day in _times_between(f"0 0 {' '.join(days)}", new_year, new_year.replace(year=year + 1)):
        midnight = to_datetime(day).replace(tzinfo=zone)
        if (midnight - _DAY).utcoffset() == (midnight + 2 * _DAY).utcoffset():
            times.update(to_instant(midnight) + offset for offset in offsets)
        else:  # Near a change of the clocks the library decides. It can move a skipped time to the next midnight.
            end = min(midnight + _DAY + timedelta(seconds=1), datetime(year + 1, 1, 1, tzinfo=zone))
            times.update(_times_between(cron.expression, midnight, end))
    return array("q", sorted(times))


def _times_between(expression: str, start: datetime, end: datetime) -> list[int]:
    """From `start` up to, and not including, `end`."""
    from cronsim import CronSim

    first, stop = to_instant(start), to_instant(end)
    times = takewhile(lambda t: t < stop, map(to_instant, CronSim(expression, start - _DAY)))
    return sorted({instant for instant in times if instant >= first})
