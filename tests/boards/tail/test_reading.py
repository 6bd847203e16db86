import pytest

from infra.cli.transfer.exporting import with_exact_ranks
from tests.support.faults import before_each
from tests.support.leaderboard import API


@pytest.mark.parametrize(
    ("operator", "ties", "shards"),
    [("best", "first", 1), ("latest", "shared", 1), ("sum", "first", 2)],
)
def test_a_board_equals_the_model_as_players_cross_the_cutoff_both_ways(
    service, tiered, operator, ties, shards
):
    game = tiered(operator=operator, ties=ties, shards=shards)
    chance, players = game.random, [f"p{number}" for number in range(70 * shards)]

    def repeated_and_shuffled(bodies):
        return chance.sample(bodies * 2, 2 * len(bodies))

    for share in (1, 0.4, 0.4):
        for _ in range(2):
            playing = chance.sample(players, int(share * len(players) * 0.8))
            game.send({player: chance.randrange(-15, 15) for player in playing})
        game.check()  # Only the handlers have run.
        service.drain(mangle=repeated_and_shuffled)
        estimates = game.check()
    service.run_schedules()
    service.drain()
    assert estimates and game.check()
    assert game.in_redis() <= shards * game.shard.max_hot
    assert game.in_redis() + len(game.items()) == len(game.expected())


def test_a_rank_is_exact_at_the_top_and_has_bounds_in_the_tail(tiered):
    game = tiered()
    game.fill()
    top, deep = game.rank("p2").ok, game.rank("p60").ok
    assert (top["rank"], top["exact"], top["totalPlayers"], "rankBounds" in top) == (3, True, 80, False)
    assert (deep["exact"], deep["score"], deep["totalPlayers"]) == (False, 200, 80)
    for_score = game.get("rank-for-score", score=205).ok
    submitted = game.submit("p60", 5).ok
    assert (submitted["score"], submitted["isNewHighScore"]) == (200, False)
    for reply in (deep, for_score, submitted):
        best, worst = reply["rankBounds"]
        assert not reply["exact"] and best <= 61 <= worst <= best + 8
    risen = game.submit("p70", 9000).ok
    assert (risen["rank"], "rankBounds" in risen) == (1, False)
    assert abs(risen["previousRank"] - 71) <= 8
    assert game.rank("nobody").status == 404


def test_pages_are_exact_wherever_counting_is_cheap(tiered):
    game = tiered(ties="shared", shards=2)
    game.send({f"p{number}": number // 7 for number in range(110)})
    game.service.drain()
    rows = [(row.rank, row.player, row.values[0]) for row in game.expected()]
    for offset in (0, 10, 38, 45, 77, 105, 110, 500):
        assert game.top(offset=offset, limit=9) == rows[offset : offset + 9]
    for position in (1, 42, 80, 109):
        assert game.around(rows[position][1], count=3) == rows[max(position - 3, 0) : position + 4]


@pytest.mark.parametrize("ties", ["first", "shared"])
def test_cursors_visit_everyone_once_in_both_directions_though_ranks_are_estimates(tiered, as_if_huge, ties):
    game = tiered(ties=ties)
    game.send({f"p{number}": number // 5 for number in range(81)})
    game.service.drain()
    pages = [game.get("top", limit=16).ok]
    while cursor := pages[-1]["nextCursor"]:
        pages.append(game.get("top", limit=16, cursor=cursor).ok)
    entries = [entry for page in pages for entry in page["entries"]]
    game.check_entries(entries, game.expected())
    assert any("rankBounds" in entry for entry in entries)
    exported = with_exact_ranks(entries, shared_ties=ties == "shared")
    assert [(e["rank"], "exact" in e) for e in exported] == [(row.rank, False) for row in game.expected()]
    back = pages[-1:]
    while cursor := back[0]["prevCursor"]:
        back.insert(0, game.get("top", limit=16, cursor=cursor).ok)
    game.check_entries([entry for page in back for entry in page["entries"]], game.expected())


def test_an_offset_too_deep_to_walk_to_starts_nearby(tiered, as_if_huge):
    game = tiered()
    game.fill()
    entries = game.get("top", offset=61, limit=4).ok["entries"]
    start = int(entries[0]["playerId"][1:])
    assert abs(start - 61) <= 8
    game.check_entries(entries, game.expected()[start : start + 4])


def test_an_estimated_offset_near_the_end_still_finds_entries(tiered, as_if_huge):
    game = tiered()
    # The outlier stretches the last bucket, so an even spread expects entries where there are none.
    game.send({f"p{number}": -number for number in range(game.shard.max_hot + 19)} | {"outlier": -(10**6)})
    game.service.drain()
    game.ban("outlier")
    game.service.drain()
    rows = game.expected()
    for offset in range(len(rows) - 4, len(rows)):
        page = game.get("top", offset=offset, limit=10).ok
        assert page["entries"] and page["prevCursor"]
        game.check_entries(page["entries"], rows[-len(page["entries"]) :])


def test_metadata_goes_to_the_tail_and_comes_back(tiered):
    game = tiered(operator="latest")
    game.send({"first": 1}, metadata={"car": "red"})
    game.fill(50)
    assert game.get("around/first", count=0).ok["entries"][0]["metadata"] == {"car": "red"}
    game.send({"first": 1}, metadata={"car": "blue"})
    game.service.run_schedules()
    game.service.drain()
    assert game.get("top", offset=50).ok["entries"][0]["metadata"] == {"car": "blue"}


def test_friends_are_ranked_exactly_among_themselves(service, tiered):
    game = tiered()
    game.fill()
    assert service.put("/api/v1/players/p60/friends", {"friends": ["p1", "p61"]}).status == 200
    entries = service.get(f"{API}/friends", board=game.name, playerId="p60").ok["entries"]
    assert [(entry["rank"], entry["playerId"]) for entry in entries] == [(1, "p1"), (2, "p60"), (3, "p61")]
    assert (entries[0]["globalRank"], "exact" in entries[0]) == (2, False)
    best, worst = entries[1]["globalRankBounds"]
    assert best <= 61 <= worst and entries[1]["exact"] is False and "rankBounds" not in entries[1]


def test_the_top_is_exact_before_it_has_been_refilled(tiered):
    game = tiered(operator="latest")
    game.fill()
    game.send({f"p{number}": -number for number in range(game.shard.max_hot + 1)})
    game.check()
    assert game.rank(game.expected()[2].player).ok["exact"]
    game.service.drain()
    game.check()
    assert game.in_redis() == game.shard.max_hot


@pytest.mark.parametrize(
    "settings", [{"hotLimit": 10, "ties": "dense"}, {"hotLimit": 0}, {"hotLimit": 10**7}]
)
def test_a_hot_limit_that_cannot_work_is_refused(service, settings):
    answer = service.put("/api/v1/boards/game", settings)
    assert (answer.status, answer.error["field"]) == (400, "hotLimit")


def test_outliers_are_judged_by_the_tail_without_reading_it_for_every_score(service, tiered):
    game = tiered(antiCheat={"outliers": {"minPlayers": 100}})
    game.send({f"p{number}": 50 if number < 40 else 1 for number in range(100)})
    service.drain()
    reads = before_each(game.tail.items, "stripes_from", lambda: None)
    assert game.submit("cheat", 10**6).ok["status"] == "held"
    reads_for_the_first = reads.calls
    assert game.submit("honest", 60).ok["rank"] == 1
    assert reads.calls == reads_for_the_first > 0
