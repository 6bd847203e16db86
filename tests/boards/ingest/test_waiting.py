"""Scores that wait for room are spread over as many DynamoDB partitions as the board's log."""

from uuid import uuid4

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.boards.ingest import waiting
from tests.support.leaderboard import Leaderboard
from tests.support.memory import full
from tests.support.past import data_items

PLAYERS = [f"p{number}" for number in range(12)]


@pytest.fixture
def board(service):
    board = Leaderboard(service, operator="sum", logPartitions=4)
    board.play("A1")
    service.drain()
    return board


def send_singly(board):
    for player in PLAYERS:
        assert board.submit(player, 2, submissionId=uuid4().hex).status == 202
        board.service.drain(Queue.SCORES)


def next_minute(service):
    service.clock.wait(60)
    service.run_schedules()
    service.drain()


def totals(board):
    return {player: score for _, player, score in board.top()}


def condition(board):
    return board.service.get(f"{board.path}/state").ok["condition"]


def test_they_are_all_found_after_the_partitions_are_reduced(service, redis_server, board):
    with full(redis_server):
        send_singly(board)
        assert len({item["pk"]["S"] for item in data_items(service, "waiting-scores")}) == 4
        assert service.put(board.path, {"operator": "sum", "logPartitions": 1}).ok
        assert condition(board) == "behind"
        send_singly(board)
    next_minute(service)
    assert totals(board) == dict.fromkeys(PLAYERS, 4) | {"A": 1}
    assert (condition(board), board.differences(), data_items(service, "waiting-scores")) == ("whole", [], [])


def test_a_deleted_board_leaves_none_in_any_partition(service, redis_server, board):
    with full(redis_server):
        send_singly(board)
        assert service.delete(board.path).status == 200
        service.drain()
        next_minute(service)
        assert data_items(service, "waiting-scores") == []


def test_a_large_delivery_is_split(service, redis_server, board, set_constant):
    set_constant(waiting, "_BYTES_PER_ITEM", 1)
    with full(redis_server):
        scores = [{"playerId": player, "score": 2, "submissionId": "s"} for player in PLAYERS]
        assert board.batch(scores).ok["rejected"] == []
        service.drain()
        assert len(data_items(service, "waiting-scores")) == len(PLAYERS)
    next_minute(service)
    assert totals(board) == dict.fromkeys(PLAYERS, 2) | {"A": 1}
