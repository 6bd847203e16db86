import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalicelib.backends.queues import Queue
from chalicelib.errors import Unavailable
from chalicelib.fantasy.contests import workflow
from chalicelib.fantasy.contests.prizes import Prize, payouts
from tests.fantasy.game import V3, prizes, stat, team
from tests.support.faults import Fault, raising


@given(
    amounts=st.lists(st.integers(0, 10**6), max_size=8),
    teams=st.lists(st.tuples(st.integers(1, 4), st.booleans()), max_size=12),
)
def test_every_filled_place_is_paid_exactly_and_ties_differ_by_a_unit_at_most(amounts, teams):
    teams.sort(key=lambda one: one[0])
    paid = list(payouts([Prize(place, place, amount) for place, amount in enumerate(amounts, 1)], teams))
    assert sum(paid) == sum(amounts[: sum(eligible for _, eligible in teams)])
    for rank in range(1, 5):
        shares = [amount for amount, one in zip(paid, teams, strict=False) if one == (rank, True)]
        assert shares == sorted(shares, reverse=True)
        assert not shares or shares[0] - shares[-1] <= 1


def test_finalizing_counts_events_that_are_still_queued_and_none_after(game):
    game.solo_contest(prizes=prizes(100))
    game.post(stat("B", 5))
    assert game.act("finalize").ok["state"] == "final"
    game.play(stat("A", 9))
    assert game.table() == [(1, "B", 5), (2, "A", 0), (2, "C", 0)]
    assert game.winnings() == {"B": 100}
    assert [game.rank(name).ok.get("prize") for name in "AB"] == [None, 100]
    assert game.points("A") == 9


def test_a_final_contest_refuses_corrections_until_it_is_reopened_and_records_the_reopening(
    game, either_size
):
    game.solo_contest(prizes=prizes(100))
    game.play(stat("B", 5))
    assert game.act("finalize").ok
    versions = [game.page().ok["version"]]
    assert game.correct(playerId="A", adjustment=9).status == 409
    assert game.act("reopen", reason="A late review").ok["state"] == "live"
    versions.append(game.page().ok["version"])
    assert game.winnings() == {}
    assert game.correct(playerId="A", adjustment=9).ok
    history = game.act("finalize").ok["history"]
    versions.append(game.page().ok["version"])
    assert game.winnings() == {"A": 100}
    assert [(act["action"], act.get("reason")) for act in history][1:3] == [
        ("finalize", None),
        ("reopen", "A late review"),
    ]
    assert versions == sorted(set(versions))
    assert "history" not in game.service.get(f"{V3}/contests/c", token=None).ok


def test_a_void_contest_pays_nothing_and_takes_no_changes(game):
    game.solo_contest(prizes=prizes(100))
    game.play(stat("B", 5))
    assert game.act("void").ok["prizesPaid"] == 0
    assert [game.act(action).status for action in ("lock", "finalize", "reopen", "void")] == [
        409,
        409,
        409,
        200,
    ]
    assert game.enter(team("new", "A")).status == 409
    assert game.correct(playerId="A", adjustment=9).ok["affectedTeams"] == 0
    assert (game.table()[0], game.winnings()) == ((1, "B", 5), {})


def test_each_action_needs_its_state_and_may_be_repeated(game):
    game.solo_contest(lock=False)
    actions = ["finalize", "reopen", "lock", "lock", "reopen", "finalize", "finalize", "void", "lock"]
    assert [game.act(action).status for action in actions] == [409, 409, 200, 200, 409, 200, 200, 409, 409]


def test_a_banned_user_wins_nothing_and_those_behind_move_up(game):
    game.solo_contest(prizes=prizes(100, 50))
    game.play(stat("A", 3), stat("B", 2), stat("C", 1))
    game.service.services.boards.players.change("user-A", lambda p: msgspec.structs.replace(p, banned=True))
    assert game.act("finalize").ok
    assert game.winnings() == {"B": 100, "C": 50}


def test_a_large_contest_is_locked_and_settled_by_tasks_that_may_run_twice(game, set_constant):
    set_constant(workflow, "TEAMS_IN_A_REQUEST", -1)
    game.solo_contest(prizes=prizes(90), lock=False)
    assert game.act("lock").ok["state"] == "locking"
    game.service.drain(Queue.TASKS, mangle=lambda bodies: bodies * 2)
    assert game.act("finalize").ok["state"] == "finalizing"
    assert game.correct(playerId="A", adjustment=1).status == 409
    assert game.service.get(f"{V3}/contests/c").ok["state"] == "final"
    assert game.winnings() == dict.fromkeys("ABC", 30)


def test_the_schedule_finishes_an_interrupted_settlement(game):
    game.solo_contest(prizes=prizes(90))
    game.fantasy.listeners.append(Fault("a failing listener", raising(Unavailable("Down"))))
    assert game.act("finalize").status == 503
    game.service.restart()
    game.service.clock.wait(16 * 60)
    game.service.run_schedules()
    game.score()
    assert game.service.get(f"{V3}/contests/c").ok["state"] == "final"


@pytest.mark.parametrize(
    ("ending", "season"), [("finalize", {"user-A": 3, "user-B": 14}), ("void", {"user-A": 1, "user-B": 2})]
)
def test_a_season_table_adds_up_contests_and_follows_a_reopening(game, ending, season):
    def season_table():
        game.service.drain()
        entries = game.service.get("/api/v1/leaderboard/top", board="season").ok["entries"]
        return {entry["playerId"]: entry["score"] for entry in entries}

    assert game.service.put("/api/v1/boards/season", {"operator": "sum", "decimals": 2}).ok
    for week, match in enumerate("mn", 1):
        game.match(match=match)
        game.contest([team("A", "A"), team("B", "B")], contest=match, matches=[match], seasonBoard="season")
        game.post(stat("A", week), stat("B", 2 * week), match=match)
        assert game.act("finalize", match).ok
    assert season_table() == {"user-A": 3, "user-B": 6}
    assert game.act("reopen", "n").ok
    assert game.correct(match="n", playerId="B", adjustment=8).ok
    assert game.act(ending, "n").ok
    assert season_table() == season


def test_the_last_live_version_lasts_a_minute_from_the_end_of_a_slow_settlement(game, set_constant):
    game.solo_contest()
    version = game.page().ok["version"]
    set_constant(workflow, "TEAMS_IN_A_REQUEST", -1)
    assert game.act("finalize").ok["state"] == "finalizing"
    game.service.clock.wait(90)
    game.score()
    assert game.page(version=version).ok["version"] == version
    game.service.clock.wait(61)
    assert game.page(version=version).status == 410


def test_a_version_that_is_gone_does_not_come_back_with_a_change_of_state(game):
    game.solo_contest()
    live = game.page().ok["version"]
    assert game.act("finalize").ok
    final = game.page().ok["version"]
    game.service.clock.wait(61)
    assert game.act("reopen").ok
    assert [game.page(version=version).status for version in (live, final)] == [410, 200]
    game.service.clock.wait(61)
    assert game.act("finalize").ok
    assert game.page(version=final).status == 410
