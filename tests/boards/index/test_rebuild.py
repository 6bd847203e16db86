import pytest

from chalicelib.backends.queues import Queue
from chalicelib.boards.index import rebuild
from chalicelib.boards.ledger import service as ledger
from tests.support.faults import Crash, crash, once_after, once_before
from tests.support.leaderboard import Leaderboard


def test_verify_names_each_kind_of_difference_and_a_rebuild_mends_them(service, redis_server):
    board, redis = Leaderboard(service, periods=[]), redis_server.client
    board.play("A3 B2 C1")
    service.drain()
    board.play("D9 A7")
    assert service.take(Queue.SCORES)  # Ranked by the handler, and never in the ledger.
    [keys] = redis.keys("*:keys:alltime*")
    redis.zrem(keys, *[key for key in redis.zrange(keys, 0, -1) if key.endswith(b"B")])

    found = {(d["playerId"], d["problem"], d["expected"], d["found"]) for d in board.differences()}

    assert found == {
        ("A", "the score differs", 3, 7),
        ("B", "missing from Redis", 2, None),
        ("D", "not in the ledger", None, 9),
    }
    board.rebuild()
    assert (board.differences(), board.top()) == ([], [(1, "A", 3), (2, "B", 2), (3, "C", 1)])
    assert len(redis.keys("*:keys:alltime*")) == 1


@pytest.mark.parametrize("moment", ["before the scan", "between read and write", "after the scan"])
def test_a_sum_that_lands_during_a_rebuild_counts_once(service, boards, moment):
    board = Leaderboard(service, operator="sum")
    board.play("A1", region="EU")
    service.drain()
    service.post(f"{board.path}/rebuild")

    def land():
        board.play("A10", region="EU")
        service.drain(Queue.SCORES)

    if moment == "before the scan":
        land()
    elif moment == "between read and write":
        once_before(boards.recomputer, "store", land, when=lambda board, layout, watch, histories: histories)
    else:
        once_before(boards.shards, "states", land)
    service.drain()

    assert not service.get(f"{board.path}/state").ok["rebuilding"]
    assert board.everywhere("EU") == [[(1, "A", 11)]] * 8


def test_a_message_that_straddles_the_switch_of_layouts_counts_once(service, boards):
    board = Leaderboard(service, operator="sum")
    board.play("A10", region="EU")
    once_before(boards.writer, "fan_out", board.rebuild)

    service.drain()

    assert board.everywhere("EU") == [[(1, "A", 10)]] * 8


def test_a_rebuild_goes_on_in_pieces_after_timeouts_and_lost_tasks(service, boards, set_constant):
    set_constant(rebuild, "ROWS_PER_PIECE", 10)
    set_constant(ledger, "ROWS_PER_PAGE", 15)
    board = Leaderboard(service, periods=[])
    board.batch([{"playerId": f"p{n % 60}", "score": n} for n in range(120)])
    service.drain()
    service.move_clock("2026-03-20T12:10:00Z")
    expected = board.top()
    service.post(f"{board.path}/rebuild")
    slow, dying, *others = service.take(Queue.BULK)
    once_after(boards.ledger, "scan", lambda: service.clock.wait(601))
    service.deliver(Queue.BULK, [slow, *others])
    once_after(boards.ledger, "scan", crash)
    with pytest.raises(Crash):
        service.deliver(Queue.BULK, [dying])

    state = service.get(f"{board.path}/state").ok
    assert (state["condition"], state["rebuilding"], state["percentRebuilt"], board.top()) == (
        "whole",
        True,
        62,
        expected,
    )
    service.outlast_leases()
    service.move_clock("2026-03-20T12:30:00Z")

    assert (service.get(f"{board.path}/state").ok["rebuilding"], board.top()) == (False, expected)


def test_the_shard_count_can_be_raised_on_a_live_board(service):
    board = Leaderboard(service, operator="sum", ties="shared")
    board.play("A5 B5 C9 D1")
    service.drain()
    cursor = board.get("top", limit=2).ok["nextCursor"]

    assert service.patch(board.path, {"shards": 4}).status == 200
    board.play("D2")
    assert board.top()[-1] == (4, "D", 3)
    service.drain()

    assert service.get(f"{board.path}/state").ok["shards"] == 4
    assert board.top(cursor=cursor) == [(2, "B", 5), (4, "D", 3)]
    assert board.submit("A", 6, submissionId="s1").status == 409
