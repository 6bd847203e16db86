from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chalicelib.boards.model.periods import NEVER, Period, Weekday, span_at, span_of_key
from chalicelib.boards.model.seasons import Seasons
from chalicelib.clock import HOUR, SECOND, to_datetime, to_instant


def at(text):
    return to_instant(datetime.fromisoformat(text))


ODD_ZONES = ["America/Havana", "America/Santiago", "Asia/Beirut", "Australia/Lord_Howe", "Pacific/Kiritimati"]
zones = st.sampled_from(ODD_ZONES) | st.sampled_from(sorted(available_timezones() - {"localtime", "Factory"}))
periods = st.sampled_from([Period.DAILY, Period.WEEKLY, Period.MONTHLY])
week_starts = st.sampled_from(Weekday)
year_ends = st.builds(
    lambda year, offset: at(f"{year}-01-01T00:00:00Z") + offset,
    st.integers(2020, 2060),
    st.integers(-8 * 24 * HOUR, 8 * 24 * HOUR),
)
instants = year_ends | st.integers(at("2000-01-01T00:00:00Z"), at("2100-01-01T00:00:00Z"))


@pytest.mark.parametrize(("day", "key"), [("2024-12-31", "2025-W01"), ("2027-01-01", "2026-W53")])
def test_a_week_at_a_year_end_has_its_iso_name(day, key):
    assert span_at(Period.WEEKLY, at(f"{day}T12:00:00Z"), "UTC", Weekday.MONDAY).key == key


def test_the_day_on_which_clocks_go_forward_has_23_hours():
    span = span_of_key(Period.DAILY, "2026-03-08", "America/New_York", Weekday.MONDAY)
    assert (span.starts_at, span.ends_at) == (at("2026-03-08T05:00:00Z"), at("2026-03-09T04:00:00Z"))


@given(periods, instants, zones, week_starts)
@example(Period.DAILY, at("2026-03-08T05:00:00Z"), "America/Havana", Weekday.MONDAY)  # Midnight is skipped.
@example(Period.DAILY, at("2026-11-01T05:30:00Z"), "America/Havana", Weekday.MONDAY)  # It comes twice.
@example(Period.DAILY, at("2011-12-30T09:00:00Z"), "Pacific/Apia", Weekday.MONDAY)  # A whole day is skipped.
@example(Period.DAILY, at("2009-11-01T03:00:00Z"), "America/St_Johns", Weekday.MONDAY)  # Back over midnight.
def test_periods_follow_one_another_without_gap_or_overlap(period, instant, zone, week_start):
    span = span_at(period, instant, zone, week_start)
    following = span_at(period, span.ends_at, zone, week_start)
    assert span.starts_at <= instant < span.ends_at == following.starts_at
    assert span.key < following.key
    assert span.starts_at % SECOND == 0
    assert span_at(period, span.starts_at, zone, week_start) == span
    assert span_at(period, span.ends_at - 1, zone, week_start) == span
    assert span_of_key(period, span.key, zone, week_start) == span


@given(year_ends, zones, week_starts)
def test_a_week_starts_on_the_chosen_day_and_is_named_for_most_of_its_days(instant, zone, week_start):
    span = span_at(Period.WEEKLY, instant, zone, week_start)
    first = to_datetime(span.starts_at).astimezone(ZoneInfo(zone)).date()
    names = [(first + timedelta(days=n)).strftime("%G-W%V") for n in range(7)]
    assert first.weekday() == list(Weekday).index(week_start)
    assert names.count(span.key) >= 4


@given(
    st.dates(date(2025, 1, 1), date(2030, 1, 1)),
    zones,
    st.sampled_from(["0 0 * * *", "30 * * * *", "30 1 * * *"]),
)
@example(date(2026, 10, 31), "America/New_York", "30 1 * * *")
@example(date(2026, 11, 1), "America/New_York", "30 * * * *")
def test_seasons_are_the_same_whenever_their_ends_are_written_down(day, zone, cron):
    start = to_instant(datetime(day.year, day.month, day.day, tzinfo=UTC))
    untouched = written = Seasons((start,), cron=cron, timezone=zone)
    for hours in range(0, 72, 7):
        now = start + hours * HOUR
        written = written.shortened(now)
        season = written.at(now)
        assert season == untouched.at(now)
        assert season.starts_at <= now < season.ends_at < NEVER
        assert len(written.bounds) <= 25
