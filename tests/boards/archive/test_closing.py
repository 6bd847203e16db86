from chalicelib.backends.queues import Queue
from chalicelib.boards.archive import sealer
from chalicelib.boards.archive.models import PeriodClosed
from chalicelib.boards.archive.tasks import CloseBoard
from tests.support.leaderboard import Leaderboard
from tests.support.past import DAY, NEXT_MORNING, closed_keys, data_items, kind_of, reward_rule, winners


def test_yesterday_is_archived_and_leaves_redis_while_today_goes_on(service, redis_server):
    board = Leaderboard(service)
    board.play("A10 B20", region="EU")
    service.clock.set("2026-03-21T00:00:05Z")
    board.play("C5")
    service.move_clock(NEXT_MORNING)
    assert board.top(period="daily") == [(1, "C", 5)]
    assert board.top(**DAY) == board.top(**DAY, region="EU") == [(1, "B", 20), (2, "A", 10)]
    assert redis_server.client.keys("*2026-03-20*") == []
    assert len(board.top(period="weekly")) == 3
    assert closed_keys(board, period="weekly") == []


def test_a_score_accepted_before_midnight_and_fanned_out_after_is_in_the_old_day(service):
    board = Leaderboard(service, graceSeconds=0, rewards=[reward_rule([1, 1])])
    service.clock.set("2026-03-20T23:59:59Z")
    board.play("A10")
    service.clock.set("2026-03-21T00:00:20Z")
    service.services.tasks.run_soon(CloseBoard("game", service.services.boards.catalog.cached("game").uid))
    service.run_schedules()
    tasks = service.take(Queue.TASKS)
    assert "close-board" in map(kind_of, tasks)
    for task in tasks:  # Closing gets there first.
        assert service.deliver(Queue.TASKS, [task]) == []
    service.drain()
    assert board.top(period="daily") == []
    assert board.get("history", **DAY).ok["archived"] == 1
    assert winners(board) == [(1, "A")]


def test_a_period_stays_open_for_its_grace_time_and_no_longer(service):
    board = Leaderboard(service, graceSeconds=600)
    board.play("A1")
    service.move_clock("2026-03-21T00:09:00Z")
    assert closed_keys(board) == []
    board.play("B2", achievedAt="2026-03-20T23:00:00Z")
    service.move_clock("2026-03-21T00:10:01Z")
    service.patch(board.path, {"graceSeconds": 3600})
    board.play("C3", achievedAt="2026-03-20T23:00:00Z")
    service.drain()
    assert board.top(**DAY) == [(1, "B", 2), (2, "A", 1)]
    assert board.top(period="weekly")[0] == (1, "C", 3)


def test_three_missed_days_are_closed_by_the_next_run_once_each(service, events, counted):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    for day, scores in ((20, "A1"), (21, "B2"), (22, "C3")):
        service.clock.set(f"2026-03-{day}T13:00:00Z")
        board.play(scores)
        service.drain()
    service.move_clock("2026-03-23T13:00:00Z")
    service.move_clock("2026-03-23T13:30:00Z")
    days = ["2026-03-22", "2026-03-21", "2026-03-20"]
    assert closed_keys(board) == days
    assert [winners(board, periodKey=day) for day in days] == [[(1, "C")], [(1, "B")], [(1, "A")]]
    assert sorted(e.ranking.key for e in events if isinstance(e, PeriodClosed)) == sorted(days)
    assert counted["OverduePeriods"] == [3, 0]


def test_a_period_closed_on_time_is_not_overdue(service, counted):
    Leaderboard(service).play("A1")
    service.move_clock("2026-03-21T00:02:00Z")
    assert counted["OverduePeriods"] == [0]


def test_each_region_closes_at_its_own_midnight(service):
    regions = [{"code": "JP", "timezone": "Asia/Tokyo"}, {"code": "US", "timezone": "America/New_York"}]
    board = Leaderboard(service, periods=["daily"], regions=regions)
    board.play("A1", region="JP")
    board.play("B2", region="US")
    for moment, expected in (("20T15:02", [1, 0, 0]), ("21T00:02", [1, 1, 0]), ("21T04:02", [1, 1, 1])):
        service.move_clock(f"2026-03-{moment}:00Z")
        assert [len(closed_keys(board, region=region)) for region in ("JP", None, "US")] == expected


def test_weeks_months_and_periods_that_the_board_has_dropped_are_closed(service):
    board = Leaderboard(service, weekStart="sunday")
    board.play("A1")
    service.drain()
    service.patch(board.path, {"periods": ["weekly"]})
    service.move_clock("2026-04-01T00:02:00Z")
    keys = [closed_keys(board, period=period) for period in ("daily", "weekly", "monthly")]
    assert keys == [["2026-03-20"], ["2026-W12"], ["2026-03"]]


def test_a_period_that_redis_lost_is_rebuilt_and_then_closed(service, redis_server):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    board.play("A10 B20")
    service.drain()
    redis_server.client.flushall()
    service.move_clock(NEXT_MORNING)
    assert board.top(**DAY) == [(1, "B", 20), (2, "A", 10)]
    assert winners(board) == [(1, "B")]
    assert redis_server.client.keys("*2026-03-20*") == []


def test_scores_that_redis_never_heard_of_are_waited_for_until_a_deadline(service, set_constant):
    set_constant(sealer, "WAIT_SECONDS", (0,) * len(sealer.WAIT_SECONDS))
    board = Leaderboard(service, periods=["daily"])
    board.play("A1")
    service.drain()
    service.clock.set("2026-03-20T23:59:00Z")
    catalog = service.services.boards.catalog
    catalog.record_untracked(catalog.cached("game"))
    service.services.queues.send_bodies(Queue.SCORES, [b"keeps the queue busy"])

    def close_after_every_wait(moment):
        service.clock.set(moment)
        service.run_schedules()
        service.drain(Queue.TASKS)
        return closed_keys(board)

    assert close_after_every_wait("2026-03-21T00:30:00Z") == []
    assert close_after_every_wait("2026-03-21T00:40:00Z") == ["2026-03-20"]


def test_a_deleted_board_takes_its_archives_and_leaves_its_rewards(service):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    board.play("A10")
    service.move_clock(NEXT_MORNING)
    service.delete(board.path)
    again = Leaderboard(service)
    assert again.top(**DAY) == closed_keys(again) == []
    service.move_clock("2026-03-21T07:00:00Z")
    assert [data_items(service, kind) for kind in ("archives#", "blob#", "winners#")] == [[], [], []]
    assert len(data_items(service, "rewards#")) == 1
