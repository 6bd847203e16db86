"""A repair needs no more memory than the board had."""

import pytest

from chalicelib.backends.redis_memory import is_full
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import board_record
from tests.support.memory import memory_limit, used_memory

PLAYERS = 10_000


@pytest.fixture
def redis_server(own_redis):
    return own_redis


def next_minute(service):
    service.drain()
    service.clock.wait(60)
    service.run_schedules()
    service.drain()


def refused_writes(redis_server):
    return redis_server.client.info("errorstats").get("errorstat_OOM")


@pytest.fixture
def board(service):
    board = Leaderboard(service, operator="sum", shards=2)
    for first in range(0, PLAYERS, 1000):
        scores = [{"playerId": f"p{n}", "score": n, "submissionId": "s"} for n in range(first, first + 1000)]
        assert board.batch(scores).ok["accepted"] == 1000
    next_minute(service)
    return board


def seventy_percent_full(redis_server, board):
    limit, generation = int(used_memory(redis_server) / 0.7), board_record(board).live.generation
    client = redis_server.client
    one_copy = sum(client.memory_usage(key, samples=0) for key in client.keys(f"*{generation}*"))
    assert used_memory(redis_server) + one_copy > limit, "A second copy would fit"
    return memory_limit(redis_server, limit)


def assert_exact(service, redis_server, board, leader):
    for period in ("alltime", "daily"):
        page = board.get("top", period=period, limit=1).ok
        assert (page["total"], page["entries"][0]["playerId"], page["entries"][0]["score"]) == (
            PLAYERS,
            *leader,
        )
    assert (refused_writes(redis_server), is_full(service.services.redis)) == (None, False)


def test_a_lost_write_is_replayed_in_place(service, redis_server, board):
    before = board_record(board).live
    redis_server.client.save()
    assert board.submit("p1", 50_000, submissionId="lost").status == 200
    service.drain()
    redis_server.kill()
    redis_server.start()
    service.restart()

    with seventy_percent_full(redis_server, board):
        service.run_schedules()
        assert board.get("top").ok["catchingUp"]
        service.drain()

        assert_exact(service, redis_server, board, ("p1", 50_001))
    assert board_record(board).live == before


def test_a_damaged_board_is_rebuilt_within_its_own_memory(service, redis_server, board):
    before = board_record(board).live
    with seventy_percent_full(redis_server, board):
        redis_server.client.delete(f"r1:{{{before.generation}:0}}:state")
        assert board.get("top").status == 503
        next_minute(service)

        assert_exact(service, redis_server, board, (f"p{PLAYERS - 1}", PLAYERS - 1))
    assert board_record(board).live != before
