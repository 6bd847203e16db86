from datetime import UTC, date, datetime
from itertools import takewhile
from zoneinfo import ZoneInfo

import cronsim
from hypothesis import example, given
from hypothesis import strategies as st

from chalicelib.boards.model.cron import Cron
from chalicelib.clock import HOUR, to_datetime, to_instant
from tests.support.faults import before_each
from tests.support.leaderboard import Leaderboard

ZONES = [
    "UTC",
    "America/New_York",
    "Australia/Lord_Howe",
    "America/Santiago",
    "America/Havana",
    "Asia/Kathmandu",
]
CRONS = ["0 * * * *", "30 1 * * *", "30 2 * * *", "0 0 * * *", "15 */6 * * 0", "0 0 L * *", "5 0-3 1,15 * 6"]


def one_at_a_time(expression, zone, after):
    while True:
        times = map(to_instant, cronsim.CronSim(expression, to_datetime(after).astimezone(ZoneInfo(zone))))
        yield (after := next(instant for instant in times if instant > after))


@given(st.sampled_from(CRONS), st.sampled_from(ZONES), st.dates(date(2026, 1, 1), date(2027, 12, 31)))
@example("0 * * * *", "America/New_York", date(2026, 10, 28))
@example("30 1 * * *", "America/New_York", date(2026, 10, 28))
@example("30 2 * * *", "America/New_York", date(2026, 3, 4))
@example("0 0 * * *", "America/Santiago", date(2026, 9, 2))
@example("0 * * * *", "America/Havana", date(2026, 10, 28))
@example("0 * * * *", "Australia/Lord_Howe", date(2026, 4, 1))
@example("30 23 * * 6", "America/Nuuk", date(2026, 3, 24))
@example("0 * * * *", "Asia/Kathmandu", date(2026, 12, 28))
def test_times_are_those_that_the_library_gives_one_at_a_time(expression, zone, day):
    cron, start = Cron(expression, zone), to_instant(datetime(day.year, day.month, day.day, tzinfo=UTC))
    end = start + 8 * 24 * HOUR
    expected = list(takewhile(lambda instant: instant <= end, one_at_a_time(expression, zone, start)))
    assert [cron.nth(start, number + 1) for number in range(cron.count(start, end))] == expected


def test_an_hourly_season_is_found_after_years_without_walking_through_them(service):
    board = Leaderboard(service, periods=["season"], seasonCron="7 * * * *", timezone="Europe/Lisbon")
    board.play("A1")
    service.drain()
    steps = before_each(cronsim.CronSim, "__next__", lambda: None)

    service.move_clock("2031-03-20T12:30:00Z")

    hours = (datetime(2031, 3, 20) - datetime(2026, 3, 20)).days * 24  # noqa: DTZ001 - only the days count
    season = service.get(f"{board.path}/season").ok
    assert (season["periodKey"], season["startsAt"]) == (str(hours + 2), "2031-03-20T12:07:00Z")
    assert board.top(period="season", periodKey="1") == [(1, "A", 1)]
    assert steps.calls < hours / 5
    assert len(service.services.boards.catalog.consistent("game").seasons.bounds) <= 25
