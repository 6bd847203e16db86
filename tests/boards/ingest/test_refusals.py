from chalicelib.backends.queues import Queue
from chalicelib.boards.ingest.store import REFUSALS_KEPT_PER_HOUR as KEPT
from tests.support.leaderboard import Leaderboard

REFUSED = (101, "refused", "score_out_of_bounds")


def test_refusals_past_the_limit_get_the_same_reply_and_are_only_counted(service, counted):
    board = Leaderboard(service, antiCheat={"maxScore": 100})

    replies = [board.submit("A", 101) for _ in range(KEPT + 3)]

    assert {(reply.status, reply.error["code"]) for reply in replies} == {(422, "score_out_of_bounds")}
    assert len(service.take(Queue.SCORES)) == KEPT
    assert counted["UnstoredRefusals"] == [1, 1, 1]


def test_the_limit_on_refusals_is_for_one_player_board_and_hour(service):
    board, other = (Leaderboard(service, name, antiCheat={"maxScore": 100}) for name in ("game", "other"))
    scores = [{"playerId": "A", "score": 101}] * (KEPT + 5)

    result = board.batch([*scores, {"playerId": "B", "score": 101}, {"playerId": "A", "score": 7}]).ok
    other.submit("A", 101)
    service.clock.wait(3600)
    board.submit("A", 101)
    service.drain()

    assert (result["accepted"], len(result["rejected"])) == (1, KEPT + 6)
    assert board.trail("A") == [*[REFUSED] * KEPT, (7, "counted", None), REFUSED]
    assert board.trail("B") == other.trail("A") == [REFUSED]
