"""A rebuild that does not fit never leaves Redis full."""

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.backends.redis_memory import is_full
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import board_record
from tests.support.memory import full, memory_limit, used_memory
from tests.support.past import NEXT_MORNING, closed_keys
from tests.support.schedule import drain_then_minutes

ABANDONED = "was abandoned, because Redis had no room"


@pytest.fixture
def redis_server(own_redis):
    return own_redis


def played(service, **settings):
    board = Leaderboard(service, periods=["daily"], **settings)
    board.play("A1 B2")
    drain_then_minutes(service, 2)
    return board


def state(board):
    return board.service.get(f"{board.path}/state").ok


def is_reported(service):
    return any(ABANDONED in problem for problem in service.get("/api/v1/operations/status").ok["problems"])


def damage(redis_server, layout):
    assert redis_server.client.delete(f"r1:{{{layout.generation}:0}}:state")


def keys_of(redis_server, layout):
    return redis_server.client.keys(f"*{layout.generation}*")


def abandon_a_reshard(service, redis_server, board):
    assert service.patch(board.path, {"shards": 4}).ok
    with full(redis_server):
        service.drain()
    assert ABANDONED in state(board)["rebuildError"]


def test_a_reshard_that_does_not_fit_is_abandoned_until_it_is_asked_for_again(service, redis_server):
    board, other = Leaderboard(service, shards=2), Leaderboard(service, "other")
    other.play("A1")
    for first in range(0, 10_000, 1000):
        assert board.batch([{"playerId": f"p{n}", "score": n} for n in range(first, first + 1000)]).ok
    drain_then_minutes(service, 1)
    with memory_limit(redis_server, int(used_memory(redis_server) / 0.8)):
        assert service.patch(board.path, {"shards": 4}).ok
        copy = board_record(board).building
        drain_then_minutes(service, 1)
        refused = redis_server.client.info("errorstats")["errorstat_OOM"]
        assert (keys_of(redis_server, copy), is_full(service.services.redis)) == ([], False)
        assert (state(board)["rebuilding"], state(board)["shards"], is_reported(service)) == (False, 2, True)
        assert (board.top()[0], other.submit("B", 2).status) == ((1, "p9999", 9999), 200)

        assert service.patch(board.path, {"graceSeconds": 1}).ok
        drain_then_minutes(service, 2, seconds=1800)
        assert redis_server.client.info("errorstats")["errorstat_OOM"] == refused

    board.rebuild()

    assert (state(board)["shards"], "rebuildError" in state(board), is_reported(service)) == (4, False, False)


def test_a_period_closes_once_the_rebuild_is_abandoned(service, redis_server):
    board = played(service)
    assert service.post(f"{board.path}/rebuild").status == 202
    with full(redis_server):
        service.move_clock(NEXT_MORNING)
        assert (closed_keys(board, period="daily"), is_reported(service)) == (["2026-03-20"], True)
    drain_then_minutes(service, 1, seconds=25 * 3600)
    assert (ABANDONED in state(board)["rebuildError"], is_reported(service)) == (True, False)


@pytest.mark.parametrize("change", [{"shards": 4}, {"hotLimit": 1}])
def test_setting_the_shape_back_cancels_the_rebuild_even_in_a_full_redis(service, redis_server, change):
    board = played(service, shards=2)
    assert service.patch(board.path, change).ok
    live, copy = board_record(board).layouts
    board.play("C3")
    service.drain(Queue.SCORES)
    with full(redis_server):
        assert service.patch(board.path, {"shards": 2, "hotLimit": None}).ok
        assert board_record(board).layouts == [live]
        drain_then_minutes(service, 2)
        assert (keys_of(redis_server, copy), "rebuildError" in state(board)) == ([], False)
    assert (board_record(board).layouts, len(board.top()), board.differences()) == ([live], 3, [])


def test_a_reshard_in_a_full_redis_is_stored_and_reported_until_it_is_set_back(service, redis_server):
    board = played(service)
    with full(redis_server):
        assert service.patch(board.path, {"shards": 4}).ok["shards"] == 4
        drain_then_minutes(service, 2)
    drain_then_minutes(service, 1, seconds=25 * 3600)
    assert (state(board)["shards"], is_reported(service)) == (1, True)

    assert service.patch(board.path, {"shards": 1}).ok

    assert ("rebuildError" in state(board), is_reported(service)) == (False, False)


def test_a_board_damaged_after_an_abandoned_reshard_is_rebuilt_as_it_was(service, redis_server):
    board = played(service, shards=2)
    abandon_a_reshard(service, redis_server, board)
    damage(redis_server, board_record(board).live)
    assert board.get("top").status == 503

    drain_then_minutes(service, 2)

    assert (len(board.top()), state(board)["shards"], is_reported(service)) == (2, 2, True)


def test_a_damaged_board_keeps_its_tail_if_it_does_not_fit_without(service, redis_server):
    board = played(service, hotLimit=1)
    assert service.patch(board.path, {"hotLimit": None}).ok
    damage(redis_server, board_record(board).live)
    with full(redis_server):
        service.drain()

    drain_then_minutes(service, 2)

    assert (board_record(board).live.hot_limit, state(board)["condition"], board.differences()) == (
        1,
        "whole",
        [],
    )


def test_a_damaged_boards_rebuild_waits_for_room_and_frees_a_copy_that_is_damaged_too(service, redis_server):
    board = played(service, shards=2)
    assert service.post(f"{board.path}/rebuild").status == 202
    live, copy = board_record(board).layouts
    damage(redis_server, live)
    with full(redis_server):
        drain_then_minutes(service, 2)
        assert board_record(board).building == copy
        damage(redis_server, copy)
        drain_then_minutes(service, 2)
        assert keys_of(redis_server, copy) == []

    drain_then_minutes(service, 2)

    assert (len(board.top()), "rebuildError" in state(board)) == (2, False)
