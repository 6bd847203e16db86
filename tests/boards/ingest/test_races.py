"""The races of docs/internals/architecture.md that concern a score's way, each staged at its worst moment."""

import pytest

from chalicelib.backends.queues import Queue
from tests.support.faults import Crash, before_each, crash, once_after, once_before
from tests.support.leaderboard import Leaderboard

THREE_HOURS = 3 * 3600


@pytest.fixture
def sums(service):
    return Leaderboard(service, operator="sum")


def test_a_sum_counts_once_when_the_fan_out_is_quicker_than_the_handler(service, boards, sums):
    once_before(boards.writer, "alltime_call", service.drain)

    standing = sums.submit("A", 10, submissionId="x", region="EU").ok

    assert (standing["score"], standing["previousRank"], standing["isNewHighScore"]) == (10, None, True)
    assert sums.everywhere("EU") == [[(1, "A", 10)]] * 8


def test_the_fan_out_ranks_a_score_whose_handler_died_after_queueing(service, boards, sums):
    once_before(boards.writer, "alltime_call", crash)
    with pytest.raises(Crash):
        sums.submit("A", 10, submissionId="x", region="EU")
    assert sums.top() == []

    service.drain()

    assert sums.everywhere("EU") == [[(1, "A", 10)]] * 8


def test_a_retry_is_queued_when_the_first_try_died_before_that(service, sums):
    once_before(service.services.queues, "send", crash)
    with pytest.raises(Crash):
        sums.submit("A", 10, submissionId="x", region="EU")

    assert sums.submit("A", 10, submissionId="x", region="EU").ok["score"] == 10
    service.drain()

    assert sums.everywhere("EU") == [[(1, "A", 10)]] * 8


@pytest.mark.parametrize("step", ["ledger.append", "writer.fan_out", "receipts.add"])
def test_a_fan_out_that_dies_at_any_step_counts_once_when_redelivered(service, boards, sums, step):
    sums.submit("A", 10, submissionId="x", region="EU")
    bodies = service.take(Queue.SCORES)
    store, method = step.split(".")
    once_after(getattr(boards, store), method, crash)
    with pytest.raises(Crash):
        service.deliver(Queue.SCORES, bodies)

    assert service.deliver(Queue.SCORES, bodies) == []

    assert sums.everywhere("EU") == [[(1, "A", 10)]] * 8
    assert sums.trail("A") == [(10, "counted", None)]


def test_a_retry_after_midnight_stays_in_the_day_of_the_first_try(service, sums):
    service.clock.set("2026-03-20T23:59:50Z")
    sums.submit("A", 10, submissionId="x")
    assert service.take(Queue.SCORES)  # Only the retry's message is left to do the work.
    service.clock.set("2026-03-21T00:05:00Z")

    sums.submit("A", 10, submissionId="x")
    service.drain()

    assert sums.top(period="daily", periodKey="2026-03-20") == sums.top() == [(1, "A", 10)]
    assert sums.top(period="daily") == []


def test_a_repeat_is_recognised_for_an_hour_whenever_the_idempotency_records_rotate(service, sums):
    for round_number in range(4):
        sums.submit("A", 1, submissionId=f"x{round_number}")
        service.clock.wait(1700)
        sums.submit("B", 1, submissionId=f"y{round_number}")
        service.clock.wait(1890)

        assert sums.submit("A", 2, submissionId=f"x{round_number}").status == 409


@pytest.mark.parametrize("operator", ["sum", "latest", "best"])
def test_the_first_wins_over_a_repeat_that_outlived_its_idempotency_record(service, operator):
    board = Leaderboard(service, operator=operator)
    board.submit("A", 10, submissionId="x", region="EU")
    service.drain()
    service.clock.wait(THREE_HOURS)

    assert board.submit("A", 99, submissionId="x", region="NA").status == 200
    service.drain()

    assert board.everywhere("EU") == [[(1, "A", 10)]] * 8
    assert board.top(region="NA") == []
    assert board.trail("A") == [(10, "counted", None), (99, "repeat", None)]


def test_a_dead_letter_that_outlived_its_idempotency_record_is_not_added_again(service, sums):
    sums.submit("A", 10, submissionId="x", region="EU")
    bodies = service.take(Queue.SCORES)
    service.deliver(Queue.SCORES, bodies)
    service.clock.wait(THREE_HOURS)

    assert service.deliver(Queue.SCORES, bodies) == []

    assert sums.everywhere("EU") == [[(1, "A", 10)]] * 8


def test_a_dead_letter_that_a_rebuild_may_have_counted_is_not_added_again(service, boards, sums):
    sums.submit("A", 10, submissionId="x", region="EU")
    bodies = service.take(Queue.SCORES)
    once_after(boards.ledger, "append", crash)
    with pytest.raises(Crash):
        service.deliver(Queue.SCORES, bodies)
    sums.rebuild()
    service.clock.wait(THREE_HOURS)

    service.deliver(Queue.SCORES, bodies)

    assert sums.everywhere("EU") == [[(1, "A", 10)]] * 8


def test_a_redelivery_after_a_change_of_periods_leaves_the_scores_rankings_as_they_were(service):
    board = Leaderboard(service)
    board.submit("A", 10)
    bodies = service.take(Queue.SCORES)
    service.deliver(Queue.SCORES, bodies)
    service.patch(board.path, {"periods": ["weekly"]})

    service.deliver(Queue.SCORES, bodies)
    service.put("/api/v1/players/A/ban")

    assert board.top(period="daily", periodKey="2026-03-20") == []


def test_a_message_first_delivered_after_its_repeat_still_wins(service, sums):
    sums.submit("A", 10, submissionId="x")
    stuck = service.take(Queue.SCORES)
    service.clock.wait(THREE_HOURS)
    sums.submit("A", 7, submissionId="x")
    service.drain()

    service.deliver(Queue.SCORES, stuck)

    assert sums.top() == sums.top(period="daily") == [(1, "A", 10)]


def test_a_generated_id_sent_back_is_a_repeat(service):
    board = Leaderboard(service, operator="latest")
    generated = board.submit("A", 5).ok["submissionId"]
    board.submit("A", 7)

    assert board.submit("A", 5, submissionId=generated).ok["score"] == 7
    assert board.submit("A", 99, submissionId=generated).status == 409
    service.drain(mangle=lambda bodies: bodies[::-1])

    assert board.top() == board.top(period="daily") == [(1, "A", 7)]


def test_a_recompute_keeps_a_sum_that_only_its_handler_has_added(service, sums):
    sums.play("A1 A2")
    service.drain()
    sums.play("A4")

    sums.retract("A", "s1")
    service.drain()

    assert sums.top() == sums.top(period="daily") == [(1, "A", 6)]


def test_a_recompute_does_not_undo_a_fan_out_that_lands_after_its_read(service, boards, sums):
    sums.play("A1 A2")
    service.drain()
    sums.play("A4")
    once_before(boards.writer, "replace", lambda: service.drain(Queue.SCORES))

    sums.retract("A", "s1")

    assert sums.top() == sums.top(period="daily") == [(1, "A", 6)]


def test_a_fan_out_does_not_add_what_a_recompute_read_from_the_ledger(service, boards, sums):
    sums.play("A1 A2")
    service.drain()
    sums.play("A4")
    once_before(boards.writer, "fan_out", lambda: sums.retract("A", "s1"))

    service.drain()

    assert sums.top() == sums.top(period="daily") == [(1, "A", 6)]


def test_a_player_who_never_pauses_is_recomputed_all_the_same(service, boards, sums, monkeypatch):
    monkeypatch.setattr("chalicelib.boards.index.applier.time.sleep", lambda _: None)
    sums.play("A100")
    service.drain()
    held_off = []

    def interrupt():
        sums.play("A1")
        held_off.extend(service.deliver(Queue.SCORES, service.take(Queue.SCORES)))

    with before_each(boards.writer, "replace", interrupt):
        assert sums.retract("A", "s1").status == 200

    assert len(held_off) == 1
    assert service.deliver(Queue.SCORES, held_off) == []
    assert sums.top() == sums.top(period="daily") == [(1, "A", 3)]


def test_a_score_is_scaled_by_the_settings_that_it_is_stored_under(service, boards):
    board = Leaderboard(service)
    once_before(boards.catalog, "record_use", lambda: service.put(board.path, {"decimals": 2}))

    board.submit("A", 5)

    assert service.get(board.path).ok["decimals"] == 2
    assert board.top() == [(1, "A", 5)]
