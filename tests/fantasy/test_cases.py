"""Inputs that have broken other fantasy games."""

from decimal import Decimal

import pytest

from tests.fantasy.game import SIDE, V3, ball, prizes, stat, team


def test_a_catch_sent_twice_with_one_id_counts_once(game):
    game.match("nfl-ppr")
    catch = {"eventId": "catch", "stats": {"A": {"receptions": 1, "receiving_yards": 6}}}
    game.play(catch, catch)
    game.play(catch)
    assert game.points("A") == Decimal("1.6")


def test_two_identical_singles_with_different_ids_are_two_runs(game):
    game.match("cricket-t20-2021", SIDE)
    game.play(ball(1), ball(1))
    assert game.players()["p0"]["stats"]["runs"] == 2


def test_a_later_revision_wins_even_if_it_arrives_first(game):
    game.match("cricket-t20-2021", SIDE)
    game.play(ball(6, eventId="shot", revision=2))
    game.play(ball(4, eventId="shot", revision=1))
    assert game.breakdown("p0") == {"runs": 6, "sixes": 2}


def test_a_fumble_moved_twice_moves_once(game):
    game.match("nfl-standard")
    game.contest([team("a", "A"), team("b", "B"), team("both", "AB"), team("neither", "C")])
    game.play(stat("A", 1, "rushing_fumbles_lost", eventId="fumble"))
    moved = stat("B", 1, "rushing_fumbles_lost", eventId="fumble")
    first, second = game.correct(event=moved).ok, game.correct(event=moved).ok
    assert (game.points("A"), game.points("B")) == (0, -2)
    assert first == second
    assert first["affectedTeams"] == 3
    assert game.table() == [(1, "a", 0), (1, "neither", 0), (3, "b", -2), (3, "both", -2)]


def test_a_run_taken_from_a_fifty_lowers_the_milestone(game):
    game.match("cricket-t20-2021", SIDE)
    game.play(*(ball(6) for _ in range(8)), ball(2, eventId="two"))
    assert game.breakdown("p0")["run_milestone"] == 8
    assert game.correct(event=ball(1, eventId="two")).ok["players"] == [
        {"playerId": "p0", "before": 74, "after": 69}
    ]
    assert game.breakdown("p0")["run_milestone"] == 4


def test_an_adjustment_survives_a_replay(game):
    game.solo_contest()
    game.play(stat("A", Decimal("178.38")))
    assert game.correct(playerId="A", adjustment=2).ok
    assert game.service.post(f"{V3}/matches/m/replay").ok
    game.score()
    assert game.points("A") == Decimal("180.38")
    assert game.table()[0] == (1, "A", Decimal("180.38"))


def test_a_vice_captains_multiplier_applies_once(game):
    game.match("cricket-t20-2021", SIDE)
    game.contest([team("t", SIDE, captainId="p5", viceCaptainId="p1")])
    game.play(stat("p1", 1, "wickets"))
    scored = game.team("t").ok
    assert scored["totalScore"] == Decimal("37.5")
    assert scored["playerBreakdowns"][1] == {
        "playerId": "p1",
        "baseScore": 25,
        "multiplier": Decimal("1.5"),
        "adjustedScore": Decimal("37.5"),
        "isCaptain": False,
        "isViceCaptain": True,
    }


def test_a_touchdown_after_the_finish_counts(game):
    game.match("nfl-standard")
    game.contest([team("t", "A")])
    game.finish()
    game.play(stat("A", 1, "rushing_tds"))
    assert game.table() == [(1, "t", 6)]


@pytest.mark.parametrize(
    ("amounts", "tied", "won"),
    [
        ((20000, 10000), "AB", {"A": 15000, "B": 15000}),
        ((20000, 10000), "ABC", {"A": 10000, "B": 10000, "C": 10000}),
        ((100,), "ABC", {"C": 34, "A": 33, "B": 33}),
    ],
)
def test_tied_teams_pool_their_prizes_to_the_last_unit(game, amounts, tied, won):
    game.solo_contest("CABD", prizes=prizes(*amounts))
    game.play(*(stat(player, 5) for player in tied))
    assert game.act("finalize").ok["prizesPaid"] == sum(amounts)
    assert game.winnings() == won
