"""Calendar periods: which one holds an instant, and when the one with a given key starts and ends."""

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from chalicelib.clock import to_datetime, to_instant
from chalicelib.errors import InvalidInput, quoted
from chalicelib.text import Choice

# Later than any instant, and still exact as a score in Redis.
NEVER = 2**53


class Period(Choice):
    ALLTIME = "alltime"
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    SEASON = "season"


class Weekday(Choice):
    MONDAY = "monday"
    TUESDAY = "tuesday"
    WEDNESDAY = "wednesday"
    THURSDAY = "thursday"
    FRIDAY = "friday"
    SATURDAY = "saturday"
    SUNDAY = "sunday"


class Span(NamedTuple):
    """From `starts_at` up to, and not including, `ends_at`."""

    key: str
    starts_at: int
    ends_at: int


_KEY_FORMS = {
    Period.DAILY: (re.compile(r"(\d{4})-(\d\d)-(\d\d)", re.ASCII), "2026-03-20"),
    Period.WEEKLY: (re.compile(r"(\d{4})-[Ww](\d\d)", re.ASCII), "2026-W12"),
    Period.MONTHLY: (re.compile(r"(\d{4})-(\d\d)", re.ASCII), "2026-03"),
}
# A week takes the ISO name of its fourth day, whichever day it starts on.
_TO_MIDWEEK = timedelta(days=3)


def span_at(period: Period, instant: int, timezone: str, week_start: Weekday) -> Span:
    day = to_datetime(instant).astimezone(ZoneInfo(timezone)).date()
    span = _span_of_day(period, day, timezone, week_start)
    if instant >= span.ends_at:  # The clocks went back over midnight, but the new day has begun.
        return _span_of_day(period, day + timedelta(days=1), timezone, week_start)
    return span


def span_of_key(period: Period, key: str, timezone: str, week_start: Weekday) -> Span:
    pattern, example = _KEY_FORMS[period]
    try:
        match = pattern.fullmatch(key)
        if match is None or not 1900 < int(match[1]) < 9999:
            raise ValueError(key)
        return _span_of_day(period, _day_in(period, match, week_start), timezone, week_start)
    except ValueError:
        message = f"periodKey {quoted(key)} is not a {period} key such as {example}"
        raise InvalidInput(message, field="periodKey") from None


def _day_in(period: Period, key: re.Match[str], week_start: Weekday) -> date:
    year, number = int(key[1]), int(key[2])
    if period is Period.WEEKLY:
        return date.fromisocalendar(year, number, (_day_number(week_start) + _TO_MIDWEEK.days) % 7 + 1)
    return date(year, number, int(key[3]) if period is Period.DAILY else 1)


@lru_cache(maxsize=4096)
def _span_of_day(period: Period, day: date, timezone: str, week_start: Weekday) -> Span:
    if period is Period.DAILY:
        first, following, key = day, day + timedelta(days=1), day.isoformat()
    elif period is Period.WEEKLY:
        first = day - timedelta(days=(day.weekday() - _day_number(week_start)) % 7)
        year, week, _ = (first + _TO_MIDWEEK).isocalendar()
        following, key = first + timedelta(days=7), f"{year}-W{week:02d}"
    else:
        first = day.replace(day=1)
        following, key = (first + timedelta(days=31)).replace(day=1), f"{day.year}-{day.month:02d}"
    return Span(key, _midnight(first, timezone), _midnight(following, timezone))


def _midnight(day: date, timezone: str) -> int:
    """The day's first instant, also where clocks skip midnight or pass it twice."""
    return to_instant(datetime.combine(day, time(), ZoneInfo(timezone)))


def _day_number(weekday: Weekday) -> int:
    return list(Weekday).index(weekday)
