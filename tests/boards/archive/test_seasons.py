from tests.support.leaderboard import Leaderboard
from tests.support.past import DAY, amendments, closed_keys, dead_letter, redrive, reward_rule, winners


def season(number):
    return {"period": "season", "periodKey": number}


def test_seasons_follow_a_cron_expression_in_the_boards_time_zone(service):
    rewards = [reward_rule([1, 1], period="season")]
    board = Leaderboard(
        service, periods=["season"], seasonCron="0 9 * * MON", timezone="Asia/Tokyo", rewards=rewards
    )
    board.play("A10")
    page = board.get("top", period="season").ok
    assert (page["periodKey"], page["resetsAt"]) == ("1", "2026-03-23T00:00:00Z")
    service.clock.set("2026-03-23T00:00:00Z")
    board.play("B1")
    service.move_clock("2026-04-07T00:00:00Z")
    assert service.get(f"{board.path}/season").ok["periodKey"] == "4"
    assert closed_keys(board, period="season") == ["2", "1"]
    assert [winners(board, **season(number)) for number in (1, 2, 3)] == [[(1, "A")], [(1, "B")], []]
    assert board.get("top", **season(5)).error["code"] == "unknown_season"


def test_an_admin_ends_a_season_once_and_a_late_sum_still_finds_it(service, redis_server):
    board = Leaderboard(service, periods=["season"], operator="sum", seasonCron="0 0 1 1 *")
    board.play("A10")
    late = dead_letter(board, "A5")
    assert service.post(f"{board.path}/seasons/1/end", token=service.key("server")).status == 403
    following = service.post(f"{board.path}/seasons/1/end").ok
    board.play("A1")
    assert service.post(f"{board.path}/seasons/1/end").ok == following
    assert (following["periodKey"], following["endsAt"]) == ("2", "2027-01-01T00:00:00Z")
    assert service.post(f"{board.path}/seasons/3/end").status == 404
    service.move_clock("2026-03-20T13:00:00Z")
    assert board.top(**season(1)) == [(1, "A", 10)]
    redrive(service, late)
    assert (board.top(**season(1)), board.top(period="season")) == ([(1, "A", 15)], [(1, "A", 1)])
    assert redis_server.client.keys("*season:1*") == []


def test_a_new_cron_expression_leaves_past_seasons_as_they_were(service):
    board = Leaderboard(service, periods=["season"], seasonCron="0 0 * * *")
    service.clock.set("2026-03-22T12:30:00Z")
    service.patch(board.path, {"seasonCron": "0 * * * *"})
    current = service.get(f"{board.path}/season").ok
    assert list(current.values()) == ["game", "3", "2026-03-22T00:00:00Z", "2026-03-22T13:00:00Z"]


def test_old_seasons_stay_readable_while_the_board_stays_small(service):
    board = Leaderboard(service, periods=["season"], seasonCron="0 * * * *")
    board.play("A10")
    service.move_clock("2026-03-30T12:30:00Z")
    assert len(service.services.boards.catalog.cached("game").seasons.bounds) == 25
    assert board.top(**season(1)) == [(1, "A", 10)]
    assert board.get("history", **season(1)).ok["endsAt"] == "2026-03-20T13:00:00Z"
    assert board.get("top", period="season").ok["periodKey"] == "241"


def test_dropping_seasons_closes_the_current_one(service):
    board = Leaderboard(service, periods=["season"])
    board.play("A10")
    service.drain()
    assert board.get("top", period="season").ok["resetsAt"] is None
    service.patch(board.path, {"periods": []})
    service.move_clock("2026-03-20T13:00:00Z")
    assert closed_keys(board, period="season") == ["1"]


def test_a_tournament_takes_scores_between_its_times_and_then_closes(service, redis_server):
    times = {"startsAt": "2026-03-20T14:00:00+01:00", "endsAt": "2026-03-20T15:00:00Z"}
    board = Leaderboard(service, rewards=[reward_rule([1, 1], period="alltime")], **times)
    assert board.submit("A", 1).error["code"] == "board_not_started"
    service.clock.set("2026-03-20T13:00:00Z")
    board.play("A10")
    assert board.get("top").ok["resetsAt"] == "2026-03-20T15:00:00Z"
    service.clock.set("2026-03-20T15:00:00Z")
    assert board.submit("C", 99).error["code"] == "board_ended"
    board.play("B20", achievedAt="2026-03-20T14:59:59Z")
    service.move_clock("2026-03-20T15:01:01Z")
    assert board.submit("C", 99, achievedAt="2026-03-20T14:59:59Z").status == 422
    assert board.top() == board.top(**DAY) == [(1, "B", 20), (2, "A", 10)]
    assert winners(board, period="alltime", periodKey=None) == [(1, "B")]
    assert redis_server.client.keys("*:keys:*") == []
    assert service.patch(board.path, {"endsAt": "2026-04-01T00:00:00Z"}).status == 409
    service.put("/api/v1/players/B/ban")
    service.drain()
    assert board.top() == [(1, "A", 10)]
    assert "B" in amendments(board)
    assert redis_server.client.keys("*:keys:*") == []


def test_a_tournament_without_periods_waits_for_its_queued_scores(service):
    board = Leaderboard(service, periods=[], endsAt="2026-03-20T15:00:00Z")
    board.play("A10")
    assert service.patch(board.path, {"endsAt": "2026-03-20T11:00:00Z"}).status == 409
    assert service.patch(board.path, {"endsAt": "2026-03-20T16:00:00Z"}).status == 200
    service.clock.set("2026-03-20T17:00:00Z")
    service.run_schedules()
    queued = service.take("scores")
    service.drain()
    assert closed_keys(board, period="alltime") == []
    redrive(service, queued)
    service.move_clock("2026-03-20T17:01:00Z")
    assert closed_keys(board, period="alltime") == ["alltime"]


def test_bad_times_name_their_field(service):
    crons = [
        "* * * * *",
        "0 0 30 2 *",
        "0 25 * * *",
        "0 0 * *",
        "0 0 * * * *",
        "0 0 ٣ * *",
        "0 0 * * 1#9",
        "",
    ]
    for settings, field in [
        *(({"periods": ["season"], "seasonCron": cron}, "seasonCron") for cron in crons),
        ({"seasonCron": "0 0 1 * *"}, "seasonCron"),
        ({"startsAt": "2026-03-21T00:00:00Z", "endsAt": "2026-03-21T00:00:00Z"}, "endsAt"),
        ({"endsAt": "2026-03-21T00:00:00"}, "endsAt"),
        ({"endsAt": "9999-12-31T23:59:59-23:00"}, "endsAt"),
        ({"archiveDepth": 0}, "archiveDepth"),
    ]:
        answer = service.put("/api/v1/boards/game", settings)
        assert (answer.status, answer.error["field"]) == (400, field), settings
