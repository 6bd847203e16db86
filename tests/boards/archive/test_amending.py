import random

from chalicelib.backends.queues import Queue
from tests.support import model
from tests.support.faults import once_before
from tests.support.leaderboard import Leaderboard
from tests.support.past import (
    DAY,
    NEXT_MORNING,
    amendments,
    closed_keys,
    dead_letter,
    is_stored,
    redrive,
    reward_rule,
    rewards_of,
    winners,
)


def test_a_redriven_score_amends_the_archive_and_is_reported_instead_of_paid(service, counted):
    board = Leaderboard(service, periods=["daily"], operator="sum", rewards=[reward_rule([1, 1])])
    board.play("A10 B8")
    late = dead_letter(board, "B5")
    service.move_clock(NEXT_MORNING)
    assert board.top(**DAY) == [(1, "A", 10), (2, "B", 8)]
    redrive(service, late * 2)
    redrive(service, late)
    assert board.top(**DAY) == [(1, "B", 13), (2, "A", 10)]
    assert winners(board) == [(1, "A")]
    assert amendments(board) == {"B": (8, 13, True)}
    assert sum(counted["LateScores"]) == 1


def test_a_late_score_that_moves_no_winner_says_so(service):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 2])])
    board.play("A10 B8 C1")
    late = dead_letter(board, "B11")
    service.move_clock(NEXT_MORNING)
    redrive(service, late)
    assert amendments(board) == {"B": (8, 11, False)}


def test_a_late_score_makes_the_archive_of_a_ranking_that_was_empty(service):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    late = dead_letter(board, "A10", region="EU")
    service.move_clock(NEXT_MORNING)
    assert closed_keys(board) == []
    redrive(service, late)
    assert board.top(**DAY) == board.top(**DAY, region="EU") == [(1, "A", 10)]
    assert closed_keys(board) == ["2026-03-20"]
    assert rewards_of(service, "A") == []


def test_players_below_the_depth_are_counted_once_and_can_rise_into_it(service):
    board = Leaderboard(
        service, periods=["daily"], operator="sum", archiveDepth=2, rewards=[reward_rule([1, 3])]
    )
    board.play("A40 B30 C20 D10")
    late = dead_letter(board, "C-1 D25 E2 A-39")
    service.move_clock(NEXT_MORNING)
    redrive(service, late)
    redrive(service, late)
    page = board.get("history", **DAY).ok
    assert (board.top(**DAY), page["total"], page["archived"]) == ([(1, "D", 35), (2, "B", 30)], 5, 2)
    assert {board.rank(player, **DAY).error["code"] for player in "ACE"} == {"below_archive_depth"}
    assert amendments(board)["D"] == (None, 35, None)


def test_a_ban_hides_a_player_from_archives_and_lifting_it_restores_them(service):
    board = Leaderboard(service, periods=["daily"], archiveDepth=2)
    board.play("A99 B5 C1", metadata={"m": 1})
    service.move_clock(NEXT_MORNING)
    before = board.get("history", **DAY).ok
    for player in "BC":
        service.put(f"/api/v1/players/{player}/ban")
    service.drain()
    assert (board.top(**DAY), board.get("history", **DAY).ok["total"]) == ([(1, "A", 99)], 1)
    for player in "BC":
        service.delete(f"/api/v1/players/{player}/ban")
    service.drain()
    assert board.get("history", **DAY).ok == before


def test_an_erased_player_is_left_nowhere(service):
    board, gone = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 2])]), "soon-forgotten"
    board.batch([{"playerId": gone, "score": 9}, {"playerId": "B", "score": 5}])
    service.move_clock(NEXT_MORNING)
    exported = service.get(f"/api/v1/players/{gone}/export").ok
    assert [reward["rank"] for reward in exported["rewards"]] == [1]
    service.put(f"/api/v1/players/{gone}/ban")
    service.drain()
    assert is_stored(service, gone)
    service.delete(f"/api/v1/players/{gone}")
    service.drain()
    assert (board.top(**DAY), winners(board), rewards_of(service, gone)) == ([(1, "B", 5)], [(2, "B")], [])
    assert list(amendments(board)) == [None]
    service.move_clock("2026-03-21T07:00:00Z")
    assert not is_stored(service, gone)


def test_an_amendment_that_is_overtaken_does_not_undo_the_later_one(service):
    board = Leaderboard(service, periods=["daily"])
    board.play("A10")
    late = dead_letter(board, "B20")
    service.move_clock(NEXT_MORNING)
    service.deliver(Queue.SCORES, late)
    archives = service.services.boards.archives

    def ban():
        assert service.put("/api/v1/players/B/ban").ok
        service.drain()

    once_before(archives, "replace", ban)
    service.drain()
    assert board.top(**DAY) == [(1, "A", 10)]


def test_an_amended_archive_equals_a_sorted_list(service, small_pieces):
    board, chance = Leaderboard(service, periods=["daily"], operator="sum", ties="dense"), random.Random(2)
    scores, late = [], []
    for batch in range(4):
        sent = [(f"p{chance.randrange(8 + 10 * batch)}", chance.randint(-3, 3)) for _ in range(12)]
        board.batch(
            [{"playerId": p, "score": s, "submissionId": f"{batch}-{n}"} for n, (p, s) in enumerate(sent)]
        )
        scores += [model.Score(player, (score,), (batch, n)) for n, (player, score) in enumerate(sent)]
        late += service.take(Queue.SCORES)
    redrive(service, late[:1])
    service.clock.wait(36 * 60)
    service.move_clock(NEXT_MORNING)
    for body in reversed(late):
        redrive(service, [body])
    expected = [
        (row.rank, row.player, row.values[0]) for row in model.ranking(scores, operator="sum", ties="dense")
    ]
    assert board.top(**DAY) == expected
    assert [board.rank(player, **DAY).ok["rank"] for _, player, _ in expected] == [row[0] for row in expected]
    assert board.get("history", **DAY).ok["total"] == len(expected)
