"""Closing is scheduled by scores, so it must also follow scores that reach a ranking by another way."""

import pytest

from chalicelib.backends.queues import Queue
from tests.support.faults import once_before
from tests.support.leaderboard import Leaderboard
from tests.support.memory import full
from tests.support.past import DAY, data_items, reward_rule, winners

NOT_SCORES = [queue for queue in Queue if queue is not Queue.SCORES]


@pytest.fixture
def redis_server(own_redis):
    return own_redis


def pass_minutes(service, count):
    for _ in range(count):
        service.clock.wait(60)
        service.run_schedules()
        service.drain()


def daily_board(service, **settings):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])], **settings)
    pass_minutes(service, 1)
    return board


def defer_a_score(service, redis_server):
    board = daily_board(service, antiCheat={"maxJump": 1000})
    board.play("A1")
    service.move_clock("2026-03-20T23:58:00Z")
    service.clock.set("2026-03-20T23:59:50Z")
    redis_server.client.flushall()
    assert board.submit("B", 99).status == 202
    service.drain(Queue.SCORES)
    assert len(data_items(service, "deferred-scores")) == 1
    return board


@pytest.mark.parametrize("rebuild_seconds", [600, 7200])
def test_a_score_that_waited_for_a_rebuild_still_wins(service, redis_server, rebuild_seconds):
    board = defer_a_score(service, redis_server)
    service.clock.wait(rebuild_seconds)
    service.run_schedules()
    service.drain(*NOT_SCORES)
    assert board.get("winners", **DAY).status == 409

    pass_minutes(service, 1)
    pass_minutes(service, 1)

    assert winners(board) == [(1, "B")]
    assert data_items(service, "deferred-scores") == []


def test_the_deferred_scores_of_a_deleted_board_are_deleted(service, redis_server):
    service.delete(defer_a_score(service, redis_server).path)
    pass_minutes(service, 1)
    assert data_items(service, "deferred-scores") == []


def test_a_dead_letter_that_a_rebuild_ranks_is_paid(service, redis_server):
    board = daily_board(service)
    redis_server.kill()
    assert board.submit("A", 5).status == 202
    bodies = service.take(Queue.SCORES)
    assert (
        service.deliver(Queue.SCORES, bodies) == bodies
    )  # It is in the ledger, and is never delivered again.
    redis_server.start()
    service.restart()
    pass_minutes(service, 2)
    assert board.top(**DAY) == [(1, "A", 5)]

    service.move_clock("2026-03-21T06:00:00Z")

    assert winners(board) == [(1, "A")]


def test_a_period_is_not_called_empty_while_its_only_score_is_queued(service, redis_server):
    board = daily_board(service)
    service.clock.set("2026-03-20T23:59:50Z")
    board.play("A5")
    redis_server.client.flushall()
    service.clock.set("2026-03-21T00:06:00Z")
    service.run_schedules()
    service.drain(*NOT_SCORES)
    assert board.get("winners", **DAY).status == 409

    pass_minutes(service, 2)

    assert winners(board) == [(1, "A")]


def test_a_failover_does_not_leave_a_closed_ranking_in_redis(service, redis_server):
    daily_board(service).play("A5")
    pass_minutes(service, 2)
    service.clock.set("2026-03-21T06:00:00Z")
    service.run_schedules()
    redis_server.client.save()
    service.drain()
    redis_server.kill()
    redis_server.start()
    service.restart()
    assert redis_server.client.keys("*daily*")

    pass_minutes(service, 2)

    assert redis_server.client.keys("*daily*") == []


def test_a_score_that_is_deferred_while_the_sealer_looks_is_waited_for(service, redis_server, boards):
    board = daily_board(service, antiCheat={"maxPerHour": 5})
    board.play("A1")
    service.move_clock("2026-03-20T23:59:50Z")
    with full(redis_server):
        assert board.submit("B", 99).status == 202
        bodies = service.take(Queue.SCORES)
        service.clock.set("2026-03-21T00:10:00Z")
        with once_before(
            boards.in_flight, "any_accepted_before", lambda: service.deliver(Queue.SCORES, bodies)
        ):
            pass_minutes(service, 1)
        assert board.get("winners", **DAY).status == 409

    pass_minutes(service, 2)

    assert winners(board) == [(1, "B")]


def lose_a_queued_scores_listing(service, redis_server, *, past_a_heartbeat=False):
    board = daily_board(service)
    board.play("A1")
    service.move_clock("2026-03-20T23:59:00Z")
    service.run_schedules()
    service.drain()
    redis_server.client.save()
    if past_a_heartbeat:
        service.run_schedules()
        service.drain()
    board.play("B2")
    redis_server.kill()
    redis_server.start()
    service.restart()
    return board


def close_without_the_queue(service):
    for _ in range(2):
        service.run_schedules()
        service.drain(*NOT_SCORES)


@pytest.mark.parametrize("past_a_heartbeat", [False, True])
def test_a_queued_score_wins_after_a_failover_that_lost_only_its_requests_writes(
    service, redis_server, past_a_heartbeat
):
    board = lose_a_queued_scores_listing(service, redis_server, past_a_heartbeat=past_a_heartbeat)
    service.clock.set("2026-03-21T00:05:00Z")
    close_without_the_queue(service)
    assert board.get("winners", **DAY).status == 409

    pass_minutes(service, 2)

    assert winners(board) == [(1, "B")]


def test_closing_notices_a_failover_before_any_heartbeat_does(service, redis_server):
    board = lose_a_queued_scores_listing(service, redis_server)
    service.clock.set("2026-03-21T00:05:00Z")
    service.services.tasks.send_due()
    service.drain(*NOT_SCORES)
    assert board.get("winners", **DAY).status == 409

    pass_minutes(service, 2)

    assert winners(board) == [(1, "B")]


@pytest.mark.parametrize("fails_over", [False, True])
def test_a_busy_queue_delays_no_closing_unless_a_failover_is_recent(service, redis_server, fails_over):
    board = daily_board(service)
    board.play("A1")
    pass_minutes(service, 2)
    if fails_over:
        redis_server.client.save()
        redis_server.kill()
        redis_server.start()
        service.restart()
        pass_minutes(service, 1)
        service.clock.wait(36 * 60)
    redis_server.client.client_kill_filter(_type="normal")
    service.services.queues.send_bodies(Queue.SCORES, [b"keeps the queue busy"])
    service.clock.set("2026-03-21T00:05:00Z")

    close_without_the_queue(service)

    assert winners(board) == [(1, "A")]


def test_a_deferred_item_whose_name_has_no_time_is_waited_for_and_ranked(service, redis_server, boards):
    board = daily_board(service, antiCheat={"maxPerHour": 5})
    board.play("A1")
    pass_minutes(service, 1)
    items, uid = boards.deferred.batches, boards.catalog.consistent(board.name).uid
    with full(redis_server):
        assert board.submit("B", 99).status == 202
        service.drain(Queue.SCORES)
        [item] = items.all(uid)
        items.remove(uid, [item.name])
        items.put(uid, f"{service.clock.wall()}-0123456789ab#0", item.content)
        service.clock.set("2026-03-21T06:00:00Z")
        assert board.submit("C", 1).status == 202
        pass_minutes(service, 2)
        assert board.get("winners", **DAY).status == 409

    pass_minutes(service, 2)

    assert winners(board) == [(1, "B")]
