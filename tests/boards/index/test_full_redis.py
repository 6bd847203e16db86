"""A full Redis: reads go on, scores wait, sanctions hold, and deleting frees memory."""

import time

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.boards.ledger.service import Ledger
from tests.support.faults import once_before
from tests.support.leaderboard import Leaderboard
from tests.support.memory import full, memory_limit, used_memory
from tests.support.past import DAY, NEXT_MORNING, closed_keys, data_items, reward_rule, winners
from tests.support.schedule import minutes

STATUS = "/api/v1/operations/status"
KINDS = [{}, {"operator": "sum", "shards": 2}, {"operator": "sum", "hotLimit": 1}]


def played(service, scores, **settings):
    board = Leaderboard(service, **settings)
    board.play(scores)
    service.drain()
    minutes(service, 1)
    return board


def condition(board):
    return board.service.get(f"{board.path}/state").ok["condition"]


def keys_with(redis_server, text):
    return list(redis_server.client.scan_iter(f"*{text}*", count=1000))


def layout(board):
    return board.service.services.boards.catalog.consistent(board.name).live


def test_health_status_and_errors_say_full(service, redis_server):
    board = played(service, "A1")
    with full(redis_server):
        assert service.get("/health").ok["redisFull"] is True
        status = service.get(STATUS).ok
        assert (status["redisFull"], status["healthy"]) == (True, False)
        assert status["problems"] == ["Redis is full: new scores wait until it has room"]
        refused = service.post(f"{board.path}/rebuild")
        assert (refused.status, "Redis is full" in refused.error["message"]) == (503, True)
    assert "redisFull" not in service.get("/health").ok | service.get(STATUS).ok


@pytest.mark.parametrize("settings", [*KINDS, {"antiCheat": {"maxPerHour": 5}}])
def test_scores_wait_for_hours_and_are_appended_once(service, redis_server, monkeypatch, settings):
    board, appended, append = played(service, "A1 B2", **settings), [], Ledger.append
    before = layout(board)
    monkeypatch.setattr(Ledger, "append", lambda *call: appended.extend(call[2]) or append(*call))
    with full(redis_server):
        assert board.submit("C", 5, submissionId="c").status == 202
        assert board.batch([{"playerId": "D", "score": 4, "submissionId": "d"}]).ok["accepted"] == 1
        service.drain()
        minutes(service, 3, seconds=3600)
        assert (board.top(), condition(board)) == ([(1, "B", 2), (2, "A", 1)], "behind")
        assert service.get(STATUS).ok["tasks"]["failing"] == 0
        assert {board.get(route).status for route in ("rank/A", "around/A", "distribution")} == {200}
    minutes(service, 1)
    assert board.top(period="daily") == [(1, "C", 5), (2, "D", 4), (3, "B", 2), (4, "A", 1)]
    assert (condition(board), board.differences(), layout(board), len(appended)) == ("whole", [], before, 2)
    assert data_items(service, "waiting-scores") == []


def test_a_waiting_score_counts_once_after_a_recompute_has_ranked_it(service, redis_server):
    board = played(service, "A1 A2", operator="sum")
    with full(redis_server):
        for _ in range(2):
            assert board.submit("A", 10, submissionId="late").status == 202
            service.drain()
        assert board.retract("A", "s1").status == 200
        minutes(service, 1, seconds=3 * 3600)
    minutes(service, 1)
    assert (board.top(), board.top(period="daily")) == ([(1, "A", 12)],) * 2


def test_a_jump_is_not_judged_against_a_standing_that_lacks_waiting_scores(service, redis_server):
    board = played(service, "A10", antiCheat={"maxJump": 15})
    with full(redis_server):
        for score in (20, 30, 40, 999):
            assert board.submit("A", score, submissionId=f"late{score}").status == 202
            service.drain()
        minutes(service, 1)
    minutes(service, 1)
    assert board.top() == [(1, "A", 40)]
    assert board.trail("A")[-1] == (999, "held", "jump_too_large")


@pytest.mark.parametrize("rules", [{}, {"maxPerHour": 5}], ids=["waiting", "deferred"])
def test_a_jump_is_not_judged_until_the_earlier_scores_have_used_the_room(service, redis_server, rules):
    board = played(service, "A10", antiCheat={"maxJump": 15, **rules})
    with full(redis_server):
        assert board.submit("A", 20, submissionId="early").status == 202
        service.drain()
    assert board.submit("A", 30, submissionId="next").status == 202
    service.drain(Queue.SCORES)
    minutes(service, 2)
    assert board.top() == [(1, "A", 30)]
    assert board.submit("A", 99).error["code"] == "jump_too_large"


def test_a_jump_is_not_judged_against_a_standing_read_just_before_it_was_completed(
    service, redis_server, boards
):
    board = played(service, "A10", antiCheat={"maxJump": 15})
    with full(redis_server):
        assert board.submit("A", 20, submissionId="early").status == 202
        service.drain()
    with once_before(boards.deferred, "ranked_until", lambda: minutes(service, 2)):
        assert board.submit("A", 30, submissionId="next").status == 202
    minutes(service, 1)
    assert board.top() == [(1, "A", 30)]


@pytest.mark.parametrize("rules", [None, {"maxPerHour": 5}])
def test_a_period_waits_for_its_own_scores(service, redis_server, rules):
    board = played(service, "A1", periods=["daily"], rewards=[reward_rule([1, 1])], antiCheat=rules)
    with full(redis_server):
        assert board.submit("B", 2).status == 202
        service.drain()
        service.clock.wait(3600)
        service.move_clock(NEXT_MORNING)
        assert closed_keys(board, period="daily") == []
    minutes(service, 2)
    assert winners(board) == [(1, "B")]


@pytest.mark.parametrize("rules", [None, {"maxPerHour": 5}])
def test_a_period_that_lacks_nothing_is_archived_and_freed(service, redis_server, rules):
    board = played(service, "A1", periods=["daily"], antiCheat=rules)
    assert keys_with(redis_server, "2026-03-20")
    with full(redis_server):
        service.clock.set(NEXT_MORNING)
        assert board.submit("B", 2).status == 202
        service.drain(Queue.SCORES)
        minutes(service, 1)
        assert closed_keys(board, period="daily") == ["2026-03-20"]
        assert (board.top(**DAY), keys_with(redis_server, "2026-03-20")) == ([(1, "A", 1)], [])


@pytest.mark.parametrize("settings", KINDS)
def test_deleting_a_board_frees_it_and_its_waiting_scores(service, redis_server, settings):
    board = played(service, "A1 B2 C3", **settings)
    generation = layout(board).generation
    with full(redis_server):
        assert board.submit("D", 4, submissionId="d").status == 202
        service.drain()
        assert service.delete(board.path).status == 200
        assert service.get(board.path).status == 404
        service.drain()
        assert keys_with(redis_server, generation) == []
        minutes(service, 1)
        assert data_items(service, "waiting-scores") == []


@pytest.mark.parametrize("settings", KINDS)
def test_a_ban_an_erasure_and_a_retraction_hold_at_once(service, redis_server, settings):
    board = played(service, "A9 B8 C7 D1", **settings)
    with full(redis_server):
        for player in "AB":
            assert board.submit(player, 20, submissionId="waits").status == 202
        service.drain()
        assert service.put("/api/v1/players/A/ban").status == 200
        assert service.delete("/api/v1/players/B").status == 200
        assert board.retract("C", "s3").status == 200
        assert board.submit("A", 30, submissionId="refused").status == 403
        service.drain()
        assert board.top() == [(1, "D", 1)]
    minutes(service, 2)
    assert board.submit("A", 40, submissionId="later").status == 403
    assert (board.top(), board.top(period="daily"), board.differences()) == ([(1, "D", 1)], [(1, "D", 1)], [])


def test_a_lifted_ban_and_a_revoked_key_hold_at_once(service, redis_server):
    board, key = played(service, "A1"), service.post("/api/v1/keys", {"role": "server"}).ok
    assert board.submit("B", 2, token=key["key"]).status == 200
    service.put("/api/v1/players/A/ban")
    with full(redis_server):
        assert service.delete("/api/v1/players/A/ban").status == 200
        assert board.submit("A", 3, submissionId="again").status == 202
        assert service.delete(f"/api/v1/keys/{key['keyId']}").status == 200
        assert board.submit("B", 4, token=key["key"]).status == 401


def test_a_board_created_in_a_full_redis_needs_no_rebuild(service, redis_server):
    with full(redis_server):
        board = Leaderboard(service)
        before = layout(board)
        minutes(service, 2)
        assert board.top() == []
    minutes(service, 1)
    assert layout(board) == before


def test_deleting_a_board_makes_room_for_another_boards_scores(service, redis_server):
    if service.services.settings.redis_cluster:
        pytest.skip("Each node would need a limit of its own")
    small, large = played(service, "A1", operator="sum"), Leaderboard(service, "large")
    for first in range(0, 5000, 1000):
        large.batch([{"playerId": f"p{n}", "score": n} for n in range(first, first + 1000)])
    minutes(service, 1)
    with memory_limit(redis_server, used_memory(redis_server) - 1_000_000):
        assert small.submit("A", 2, submissionId="waits").status == 202
        service.drain()
        assert service.delete(large.path).status == 200
        service.drain()
        while redis_server.client.info("memory")["lazyfree_pending_objects"]:
            time.sleep(0.01)
        minutes(service, 1)
        assert (small.top(), condition(small)) == ([(1, "A", 3)], "whole")
        assert "redisFull" not in service.get("/health").ok
