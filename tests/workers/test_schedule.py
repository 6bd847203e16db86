"""Work follows change: the schedule spends nothing on idle boards, and never piles tasks up."""

from collections import Counter

from chalicelib.backends.queues import Queue
from chalicelib.boards.ledger.store import keys as ledger
from tests.support.calls import counting_calls
from tests.support.leaderboard import Leaderboard
from tests.support.past import DAY, data_items, kind_of, reward_rule, winners

IDLE_SETTINGS = (
    {},
    {"hotLimit": 1},
    {"periods": ["daily", "season"]},
    {"shards": 2, "timezone": "Asia/Tokyo"},
)


def waiting(service):
    return Counter(kind_of(body) for queue in (Queue.TASKS, Queue.BULK) for body in service.take(queue))


def test_a_minute_and_a_midnight_cost_the_same_however_many_boards_are_idle(service, redis_server):
    def cost_with_more_boards(count, day):
        for number in range(count):
            Leaderboard(service, f"{day}-{number}", **IDLE_SETTINGS[number % 4]).play(
                "A1 B2" if number < 4 else ""
            )
        service.drain()
        for moment in (f"{day + 1}T06:00", f"{day + 1}T07:00", f"{day + 1}T16:00", f"{day + 1}T17:00"):
            service.move_clock(f"2026-04-{moment}:00Z")
        costs = []
        for moment in (f"{day + 1}T17:01", f"{day + 2}T00:02"):
            with counting_calls(service, redis_server) as calls:
                service.move_clock(f"2026-04-{moment}:00Z")
            costs.append(calls)
        return costs

    service.clock.set("2026-04-13T12:00:00Z")
    few = cost_with_more_boards(4, day=13)
    assert few[0]["Query"] and few[0]["cmdstat_incr"] == 1
    assert cost_with_more_boards(24, day=15) == few


def test_schedules_during_a_rebuild_add_no_tasks_and_keep_no_receipts(service, redis_server):
    board = Leaderboard(service, periods=[])
    board.batch([{"playerId": f"p{n}", "score": n} for n in range(40)])
    service.move_clock("2026-03-20T12:01:00Z")
    generation = service.services.boards.catalog.consistent(board.name).live.generation
    assert redis_server.client.delete(*redis_server.client.keys(f"*{generation}*"))
    for minute in (2, 3, 4, 5):
        board.submit("late", minute)
        service.drain(Queue.SCORES)
        service.clock.set(f"2026-03-20T12:0{minute}:00Z")
        service.run_schedules()
        service.drain(Queue.TASKS)
        assert data_items(service, "witness#") == []
    assert waiting(service) == {"rebuild-piece": 1, "flush-log": 1}


def test_schedules_after_midnight_queue_one_task_for_each_board(service):
    for name in "abc":
        Leaderboard(service, name).play("A1")
    service.move_clock("2026-03-20T12:01:00Z")
    for minute in (2, 3, 4):
        service.clock.set(f"2026-03-21T00:0{minute}:00Z")
        service.run_schedules()
    assert waiting(service) == {"close-board": 3, "flush-log": 3}


def test_a_board_of_one_score_is_rebuilt_from_one_partition(service, redis_server, set_constant):
    set_constant(ledger, "PARTITIONS", 128)
    service.restart()
    board = Leaderboard(service, periods=[])
    board.play("A1")
    service.drain()
    with counting_calls(service, redis_server) as calls:
        board.rebuild()
    assert board.top() == [(1, "A", 1)]
    assert calls["Query"] < 50


def test_a_period_with_no_scores_has_no_winners_although_nothing_closed_it(service):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    board.play("A1")
    service.move_clock("2026-03-21T06:00:00Z")
    assert board.get("winners", period="daily", periodKey="2026-03-21").status == 409
    service.move_clock("2026-03-23T06:00:00Z")
    assert (winners(board, periodKey="2026-03-21"), winners(board, **DAY)) == ([], [(1, "A")])

    service.patch(board.path, {"graceSeconds": 7 * 24 * 3600})
    board.play("B2", achievedAt="2026-03-21T12:00:00Z")
    service.drain()
    assert board.top(period="daily", periodKey="2026-03-21") == []
