import random
from decimal import Decimal

import pytest

from chalicelib.backends.queues import Queue
from tests.fantasy.contests.test_contests import FOOTBALLERS
from tests.fantasy.game import V3, stat, team


def test_a_rank_includes_the_previous_rank_which_a_repeated_event_does_not_change(game, either_size):
    game.solo_contest("ABCD")
    assert game.rank("C").ok["previousRank"] is None
    game.play(stat("A", 9), stat("B", 5), stat("C", 1))
    leap = stat("C", 4)
    game.play(leap)
    before = game.rank("C").ok
    game.play(leap)
    assert game.rank("C").ok == before
    assert [before[f] for f in ("rank", "previousRank", "score", "totalParticipants", "percentile")] == [
        2,
        3,
        5,
        4,
        75,
    ]
    assert game.rank("nobody").status == 404


def test_a_pinned_version_is_readable_for_a_minute_after_it_is_replaced(game, either_size):
    game.solo_contest()
    game.play(stat("A", 1))
    version = game.page().ok["version"]
    game.service.clock.wait(600)
    for _ in range(3):
        game.play(stat("C", 5))
    game.service.clock.wait(55)
    assert game.table(version=version, offset=1) == [(2, "B", 0), (2, "C", 0)]
    game.service.clock.wait(6)
    assert game.page(version=version).status == 410
    assert game.page(version=version + 100).status == 404
    assert game.table(version=game.page().ok["version"], limit=1) == [(1, "C", 15)]


def test_the_last_live_version_outlives_the_settlement_by_a_minute(game):
    game.solo_contest()
    version = game.page().ok["version"]
    assert game.act("finalize").ok
    assert game.page(version=version).ok["version"] == version
    game.service.clock.wait(61)
    assert game.page(version=version).status == 410


def test_a_burst_makes_one_snapshot_and_a_slow_function_cannot_undo_it(game, either_size):
    game.solo_contest()
    fantasy = game.fantasy
    game.play(stat("C", 1))
    slow = fantasy.publisher.inputs_for([fantasy.contests.cached("c").link()])
    for _ in range(4):
        game.post(stat("A", 1))
    assert game.service.deliver(Queue.FEED, game.service.take(Queue.FEED)) == []
    fantasy.publisher.publish(slow)
    assert game.table()[0] == (1, "A", 4)
    assert game.page().ok["version"] == slow[0].version + 1


def test_pages_have_limits_and_an_end(game):
    game.solo_contest()
    assert game.table(offset=3) == []
    assert [
        game.page(**query).status for query in ({"limit": 1001}, {"offset": -1}, {"aroundTeamId": "Z"})
    ] == [400, 400, 404]
    assert game.page("none").status == 404


def test_totals_beyond_32_bits_keep_every_digit(game, either_size):
    game.solo_contest()
    game.play(
        *(stat("B", Decimal("999999999.99")) for _ in range(3)),
        stat("C", -(10**9)),
        stat("A", Decimal("0.01")),
    )
    assert game.table() == [(1, "B", Decimal("2999999999.97")), (2, "A", Decimal("0.01")), (3, "C", -(10**9))]


def random_team(name, chance):
    while True:
        squad = chance.sample([player["playerId"] for player in FOOTBALLERS], chance.randint(11, 15))
        if is_formation(squad[:11]):
            captain, vice = chance.sample([*squad, None], 2)
            chip = chance.choice([None, None, "tripleCaptain", "benchBoost"])
            return team(name, squad[:11], bench=squad[11:], captainId=captain, viceCaptainId=vice, chip=chip)


def is_formation(players):
    count = {role: sum(player.startswith(role) for player in players) for role in ("GK", "DEF", "MID", "FWD")}
    return count["GK"] == 1 and count["DEF"] >= 3 and count["MID"] >= 2 and count["FWD"] >= 1


def naive_total(entry, points, played):
    fielded = list(entry["players"])
    for substitute in entry["bench"]:
        swaps = [[substitute if p == off else p for p in fielded] for off in fielded if off not in played]
        if entry["chip"] == "benchBoost":
            fielded.append(substitute)
        elif substitute in played:
            fielded = next(filter(is_formation, swaps), fielded)
    leader = entry["captainId"] if entry["captainId"] in (None, *played) else entry["viceCaptainId"]
    extra = (2 if entry["chip"] == "tripleCaptain" else 1) * (leader in fielded)
    return sum(points[player] for player in fielded) + extra * points.get(leader, 0)


@pytest.mark.parametrize("seed", range(2))
def test_standings_equal_a_naive_sum_under_shuffled_repeated_and_corrected_events(game, either_size, seed):
    chance, players, matches = random.Random(seed), [player["playerId"] for player in FOOTBALLERS], ["m", "n"]
    teams = [random_team(f"t{number}", chance) for number in range(60)]
    for match in matches:
        game.match("football-2025", FOOTBALLERS, match)
    game.contest(teams, matches=matches)

    def random_event():
        name, amount = chance.choice([("minutes", 40), ("minutes", 70), ("assists", 1), ("own_goals", 1)])
        fields = {
            "eventId": f"e{chance.randrange(22)}",
            "revision": chance.randrange(3),
            "void": chance.random() < 0.1,
        }
        return stat(chance.choice(players), amount, name, **fields)

    standing, points = {}, dict.fromkeys(players, 0)
    for step in range(16):
        match = chance.choice(matches)
        events = [random_event() for _ in range(6)]
        game.post(*events, match=match)
        for event in events:
            if event["revision"] > standing.get((match, event["eventId"]), {"revision": -1})["revision"]:
                standing[match, event["eventId"]] = event
        if step in (3, 6):
            correction = {"correctionId": step, "matchId": match, "reason": "Review"}
            if chance.random() < 0.7:
                correction["event"] = event = random_event()
                standing[match, event["eventId"]] = event | {"revision": 99}
            else:
                correction |= {"playerId": chance.choice(players), "adjustment": -3}
                points[correction["playerId"]] -= 3
            assert game.service.post(f"{V3}/scores/correct", correction).ok
    for match in matches:
        assert game.service.post(f"{V3}/matches/{match}/finish").ok
    game.service.drain(Queue.FEED, mangle=lambda bodies: chance.sample(bodies * 2, 2 * len(bodies)))

    minutes = {}
    for (match, _), event in standing.items():
        if not event["void"] and event["type"] == "minutes":
            minutes[match, event["playerId"]] = minutes.get((match, event["playerId"]), 0) + event["amount"]
        elif not event["void"]:
            points[event["playerId"]] += {"assists": 3, "own_goals": -2}[event["type"]]
    for (_, player), total in minutes.items():
        points[player] += 2 if total >= 60 else 1
    totals = {
        entry["teamId"]: naive_total(entry, points, {player for _, player in minutes}) for entry in teams
    }
    expected = [
        (1 + sum(other > totals[name] for other in totals.values()), name, totals[name])
        for name in sorted(totals, key=lambda name: -totals[name])
    ]

    assert [entry for offset in range(0, 60, 7) for entry in game.table(limit=7, offset=offset)] == expected
    for place, (rank, name, score) in enumerate(expected):
        read = game.rank(name).ok
        assert (read["rank"], read["score"]) == (rank, score)
        first = min(max(place - 2, 0), 55)
        assert game.table(aroundTeamId=name, limit=5) == expected[first : first + 5]
