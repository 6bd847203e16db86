"""A UUIDv7 or a ULID counts once, although the id filter keeps only the latest of them."""

import random
import uuid

import pytest

from chalicelib.boards.model.id_times import id_time
from tests.support.faults import before_each
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import manifest, pass_hours

YEAR = 365 * 86_400_000


def uuid7(milliseconds, number=0):
    return str(uuid.UUID(int=milliseconds << 80 | 7 << 76 | 2 << 62 | number))


def now(service):
    return service.clock.now() // 1000


def send(board, ids, player="A"):
    scores = [{"playerId": player, "score": 1, "submissionId": name} for name in ids]
    board.batch(scores)
    board.service.drain()


def filter_bytes(redis_server):
    [key] = redis_server.client.keys("*:ids")
    return sum(map(len, redis_server.client.hvals(key)))


@pytest.fixture
def board(service):
    return Leaderboard(service, operator="sum", periods=[])


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("017F22E2-79B0-7CC3-98C4-DC0C0C07398F", 1645557742000),  # The example in RFC 9562.
        ("01FWHE4YDGFK1SHH6W1G60EECF", 1645557742000),
        ("017f22e2-79b0-4cc3-98c4-dc0c0c07398f", 0),
        ("00000000000000000000000042", 0),
        ("match-7", 0),
    ],
)
def test_the_time_of_an_id(name, time):
    assert id_time(name) == time


def test_ids_in_order_cost_no_growing_memory_and_no_read_of_the_ledger(service, boards, redis_server, board):
    with before_each(boards.ledger.stores.segments, "read", lambda: None) as reads:
        for _ in range(5):
            send(board, [uuid7(now(service) - 400 + n) for n in range(400)])
            service.clock.wait(3 * 3600)
        assert reads.calls == 0
        send(board, [uuid7(now(service) - YEAR)])  # This one is late, so only the ledger can tell.

    assert board.top() == [(1, "A", 2001)]
    assert filter_bytes(redis_server) <= 1024


def test_a_late_id_is_in_the_reply_at_once(service, board):
    send(board, [uuid7(now(service) - 300 + n) for n in range(300)])
    assert board.submit("A", 1, submissionId=uuid7(now(service) - YEAR)).ok["score"] == 301
    service.drain()
    assert board.top() == [(1, "A", 301)]


def test_a_clock_that_is_ahead_does_not_make_later_ids_look_old(service, boards, board):
    ahead = uuid7(now(service) + 86_400_000)
    send(board, [ahead])
    board.rebuild()
    with before_each(boards.ledger.stores.segments, "read", lambda: None) as reads:
        send(board, [uuid7(now(service) - 300 + n) for n in range(300)])
        assert reads.calls == 0
        service.clock.wait(2 * 86_400)
        send(board, [ahead])
    assert board.top() == [(1, "A", 301)]


@pytest.mark.parametrize("seed", [0])
def test_repeats_and_late_ids_count_once_across_checkpoints_and_rebuilds(service, board, small_runs, seed):
    draw, used = random.Random(seed), {"A": [], "B": []}
    for _ in range(6):
        for player, own in used.items():
            ages = [*draw.choices(range(1000), k=draw.choice([3, 40])), *draw.choices([YEAR, -YEAR, 5])]
            new = [uuid7(now(service) - age, draw.getrandbits(60)) for age in ages]
            repeats = draw.sample(own, min(len(own), draw.choice([0, 2])))
            send(board, new, player)
            for name in repeats:
                send(board, [name], player)
            own += new
        assert {name: score for _, name, score in board.top()} == {p: len(own) for p, own in used.items()}
        service.clock.wait(3 * 3600)
        pass_hours(service, 1)
        if draw.random() < 0.5:
            board.rebuild()
    assert manifest(board).checkpoint
    assert board.differences() == []
