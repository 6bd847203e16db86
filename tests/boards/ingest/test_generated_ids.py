import pytest

from chalicelib.backends.queues import Queue
from tests.support.leaderboard import Leaderboard


@pytest.mark.parametrize("in_batch", [False, True], ids=["single", "batch"])
@pytest.mark.parametrize("score", [5, 6], ids=["same score", "other score"])
@pytest.mark.parametrize(("name", "player"), [("other", "A"), ("game", "B")])
def test_a_generated_id_is_an_ordinary_id_for_another_board_or_player(service, name, player, score, in_batch):
    generated = Leaderboard(service).submit("A", 5).ok["submissionId"]
    board = Leaderboard(service, name)

    for _ in range(2):
        if in_batch:
            sent = {"playerId": player, "score": score, "submissionId": generated}
            assert board.batch([sent]).ok["accepted"] == 1
        else:
            assert board.submit(player, score, submissionId=generated).status == 200
    service.drain()

    assert board.rank(player, period="daily").ok["score"] == score
    assert board.trail(player) == [(score, "counted", None)]
    assert board.submit(player, 99, submissionId=generated).status == 409


def test_a_generated_id_counts_on_a_board_that_was_deleted_and_created_again(service):
    board = Leaderboard(service)
    generated = board.submit("A", 5).ok["submissionId"]
    assert service.delete(board.path).status < 300
    board = Leaderboard(service)

    assert board.submit("A", 5, submissionId=generated).status == 200
    service.drain()

    assert board.top(period="daily") == [(1, "A", 5)]


def test_an_id_in_the_form_of_the_first_release_is_stored(service):
    board = Leaderboard(service)
    unbound = Leaderboard(service, "other").submit("A", 5).ok["submissionId"].rpartition("-")[0]

    assert board.submit("A", 5, submissionId=unbound).status == 200
    service.drain()

    assert board.top(period="daily") == [(1, "A", 5)]


@pytest.mark.parametrize("first_arrives", ["first", "last"])
def test_an_id_that_the_first_release_generated_counts_once_when_it_is_sent_back(service, first_arrives):
    board = Leaderboard(service, operator="latest")
    generated = board.submit("A", 5).ok["submissionId"]
    unbound = generated.rpartition("-")[0]
    as_released = [body.replace(generated, unbound) for body in service.take(Queue.SCORES)]
    if first_arrives == "first":
        assert service.deliver(Queue.SCORES, as_released) == []
    board.submit("A", 7)

    assert board.submit("A", 5, submissionId=unbound).status == 200
    service.drain()
    if first_arrives == "last":
        assert service.deliver(Queue.SCORES, as_released) == []

    assert board.top() == board.top(period="daily") == [(1, "A", 7)]
