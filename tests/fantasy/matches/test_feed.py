from decimal import Decimal

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.fantasy.matches import feed
from chalicelib.wiring.services import install
from tests.fantasy.game import SIDE, V3, ball, stat, team


def wicket(kind, *fielders, out="p0"):
    named = [fielder if isinstance(fielder, dict) else {"name": fielder} for fielder in fielders]
    return {"kind": kind, "player_out": out, "fielders": named}


def changed(event, **delivery):
    return event | {"delivery": event["delivery"] | delivery}


def test_bad_events_are_refused_by_index_and_the_rest_count(game):
    game.match("cricket-t20-2021", SIDE)
    bad = [
        ("playerId", stat("stranger", 1, "runs")),
        ("type", stat("p0", 1, "goals")),
        ("amount", stat("p0", Decimal("1.5"), "runs")),
        ("amount", stat("p0", "1e999999999", "runs")),
        ("amount", stat("p0", 10**10, "runs")),
        ("stats", {"eventId": "x", "stats": {"stranger": {"runs": 1}}}),
        ("stats.p0.goals", {"eventId": "x", "stats": {"p0": {"runs": 1, "goals": 0}}}),
        ("type", {"eventId": "x"}),
        ("delivery", ball(1, type="runs")),
        ("eventId", ball(1, eventId="")),
        ("colour", ball(1, colour="red")),
        ("innings", ball(1, innings=0)),
        ("over", ball(1, over=None)),
        ("delivery.bowler", ball(1, bowler="stranger")),
        ("delivery.runs.batter", ball(-1)),
        ("delivery.runs.batter", ball(1, extras={"wides": 1})),
        ("delivery.runs.total", changed(ball(), runs={"batter": 1, "extras": 0, "total": 4})),
        ("delivery.extras.gifts", ball(extras={"gifts": 1})),
        ("delivery.wickets[0].kind", ball(wickets=[wicket("bored")])),
        ("delivery.wickets[0].fielders[0].name", ball(wickets=[wicket("caught", "stranger")])),
        (None, "not an object"),
    ]
    reply = game.post(ball(1), *(event for _, event in bad), changed(ball(2), review={"by": "Side"}))
    game.score()
    assert [(r["index"], r["error"].get("field")) for r in reply["rejected"]] == [
        (index, field) for index, (field, _) in enumerate(bad, 1)
    ]
    assert reply["accepted"] == 2
    assert game.points("p0") == 3


def test_fielders_earn_by_the_kind_of_dismissal_and_substitutes_nothing(game):
    game.match("cricket-t20-2021", SIDE)
    substitute = {"name": "twelfth", "substitute": True}
    wickets = [
        wicket("run out", "p3"),
        wicket("run out", "p4", "p5", "p6"),
        wicket("run out", substitute, "p7"),
        wicket("run out", out="p2"),
        wicket("caught", {"name": "p8", "substitute": True}),
        wicket("stumped", "p9"),
        wicket("caught and bowled"),
        wicket("lbw"),
        wicket("retired hurt", out="p10"),
    ]
    game.play(*(ball(over=over, wickets=[one]) for over, one in enumerate(wickets)))
    assert [game.points(player) for player in SIDE[2:]] == [-2, 12, 0, 6, 6, 6, 0, 12, 0]
    assert game.breakdown("p1") == {"wickets": 100, "bowled_or_lbw": 8, "wicket_haul": 8, "catches": 8}


def test_a_maiden_follows_revisions_of_its_over(game):
    game.match("cricket-t20-2021", SIDE)
    game.play(*(ball() for _ in range(5)))
    maidens = []
    for revision, last in enumerate(
        [ball(extras={"byes": 4}), ball(1), ball(), ball(bowler="p3"), ball(void=True)]
    ):
        game.play(last | {"eventId": "last", "revision": revision})
        maidens.append(game.players()["p1"]["stats"]["maidens"])
    assert maidens == [1, 0, 1, 0, 0]


def test_the_first_accepted_of_equal_revisions_wins_in_any_order_of_delivery(game):
    game.match()
    game.post(stat("A", 1, eventId="e"), stat("A", 2, eventId="e"))
    game.post(stat("A", 3, eventId="e"))
    bodies = game.service.take(Queue.FEED)
    assert len(bodies) > 1
    for body in reversed(bodies):
        assert game.service.deliver(Queue.FEED, [body]) == []
    assert game.points("A") == 1
    revisions = game.service.get(f"{V3}/matches/m/events/e").ok["revisions"]
    assert [(r["event"]["stats"]["A"]["points"], r["stands"]) for r in revisions] == [
        (3, False),
        (1, True),
        (2, False),
    ]


def test_functions_with_stale_state_of_one_match_lose_nothing(game):
    game.solo_contest()
    functions = []
    for _ in range(3):
        game.service.restart()
        functions.append(game.service.services)
    for turn in range(7):
        install(functions[turn % 3])
        game.play(stat("A", 1))
    assert game.table()[0] == (1, "A", 7)


def test_a_batch_larger_than_an_item_is_stored_whole(game, set_constant):
    set_constant(feed, "MAX_ITEM_BYTES", 300)
    game.match()
    game.play(*(stat("A", 1) for _ in range(20)))
    game.service.restart()
    assert game.fantasy.logs.scorecard("m").version > 3
    assert game.points("A") == 20


def test_a_batch_over_the_limit_or_for_no_match_is_refused_whole(game):
    game.match()
    assert game.service.post(f"{V3}/matches/m/events", {"events": [stat("A", 1)] * 1001}).status == 413
    assert game.service.post(f"{V3}/matches/other/events", {"events": []}).status == 404
    assert game.service.get(f"{V3}/scores/match/other").status == 404


def test_a_roster_can_grow_but_not_drop_a_player_with_stats(game):
    game.match("cricket-t20-2021", "AB")
    game.play(stat("A", 3, "runs"))
    game.match("cricket-t20-2021", [{"playerId": "A", "starting": True, "role": "bat"}, "C"])
    game.play(stat("C", 1, "runs"))
    assert {name: player["points"] for name, player in game.players().items()} == {"A": 7, "C": 1}
    for rule_set, player in (("cricket-t20-2021", "C"), ("points", "A")):
        assert (
            game.service.put(
                f"{V3}/matches/m", {"ruleSet": rule_set, "players": [{"playerId": player}]}
            ).status
            == 409
        )


@pytest.mark.parametrize(
    ("rule_set", "players", "field"),
    [
        ("chess", [], "ruleSet"),
        ("points", [{"playerId": 1}, {"playerId": "1"}], "players[1].playerId"),
        ("football-2025", [{"playerId": "A"}], "players[0].role"),
        ("football-2025", [{"playerId": "A", "role": "BOWL"}], "players[0].role"),
    ],
)
def test_a_bad_roster_names_its_field(service, rule_set, players, field):
    answer = service.put(f"{V3}/matches/m", {"ruleSet": rule_set, "players": players})
    assert (answer.status, answer.error["field"]) == (400, field)


def test_the_ticker_and_a_players_history_show_what_happened(game):
    game.match()
    game.play(stat("A", 5, eventId="first"), stat("B", 1, eventId="other"), stat("A", 2, eventId="second"))
    game.play({"eventId": "first", "revision": 1, "void": True})
    assert game.correct(playerId="A", adjustment=Decimal("0.5")).ok
    ticker = game.service.get(f"{V3}/matches/m/events", token=None, limit=3).ok["events"]
    assert [play["stats"] for play in ticker] == [
        {"A": {"adjustment": Decimal("0.5")}},
        {},
        {"A": {"points": 2}},
    ]
    history = game.service.get(f"{V3}/scores/player/A/history", matchId="m").ok["history"]
    assert [
        (step.get("eventId") or step["correctionId"], step["change"], step["points"]) for step in history
    ] == [
        ("first", 5, 5),
        ("second", 2, 7),
        ("first", -5, 2),
        ("fix", Decimal("0.5"), Decimal("2.5")),
    ]


def test_a_roster_change_cannot_drop_a_player_whose_event_is_still_queued(game):
    game.match()
    game.post(stat("A", 5))
    for rule_set, players in (("points", "BC"), ("nfl-ppr", "ABC")):
        listing = {"ruleSet": rule_set, "players": [{"playerId": player} for player in players]}
        assert game.service.put(f"{V3}/matches/m", listing).status == 409
    game.score()
    assert game.points("A") == 5


@pytest.mark.parametrize("action", ["finish", "replay"])
def test_finishing_and_replaying_do_not_overtake_accepted_events(game, action):
    game.match()
    game.post(stat("A", 5))
    assert game.service.post(f"{V3}/matches/m/{action}").ok
    assert game.points("A") == 5


@pytest.mark.parametrize(
    ("change", "version"),
    [
        ({"statDecimals": {}}, 1),
        ({"decimals": 4}, 1),
        ({"stats": ["points"]}, 1),
        ({"stats": ["points", "saves", "blocks"]}, 2),
    ],
)
def test_a_match_in_play_takes_new_rules_only_if_its_feed_stays_as_it_is(game, change, version):
    rules = game.service.get(f"{V3}/rulesets/points").ok | {"stats": ["points", "saves"]}
    assert game.service.put(f"{V3}/rulesets/own", rules).ok
    game.match("own")
    game.contest([team("A", "A")])
    assert game.service.put(f"{V3}/rulesets/own", rules | change).ok["version"] == 2
    assert game.match("own", "ABCD")["ruleSetVersion"] == version
    game.play(stat("A", "1.25"), stat("D", 1, "saves"))
    assert game.table() == [(1, "A", Decimal("1.25"))]
