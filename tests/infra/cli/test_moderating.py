import json

import redis


def scores_on(rankline, board):
    return [
        (entry["playerId"], entry["score"])
        for entry in rankline("top", "-b", board, "--json").json["entries"]
    ]


def test_an_operator_reviews_retracts_bans_exports_and_erases(rankline, stack):
    rules = json.dumps({"outliers": {"minPlayers": 100}})
    assert rankline("boards", "create", "watched", "--anti-cheat", rules).status == 0
    rankline(
        "import", "-", "-b", "watched", stdin="player,score\n" + "".join(f"p{n},{n}\n" for n in range(100))
    )
    rankline("import", "-", "-b", "watched", stdin="player,score,submissionId\na/b,900,x\ncheat,999,y\n")
    stack.drain()

    def leader():
        stack.drain()
        return scores_on(rankline, "watched")[0]

    assert [
        s["playerId"] for s in rankline("scores", "held", "-b", "watched", "--json").json["submissions"]
    ] == ["a/b", "cheat"]
    assert rankline("scores", "reject", "cheat", "y", "-b", "watched", "--reason", "replay").status == 0
    assert (rankline("scores", "approve", "a/b", "x", "-b", "watched").status, leader()) == (0, ("a/b", 900))
    assert (rankline("players", "ban", "a/b").status, leader()) == (0, ("p99", 99))
    assert (rankline("players", "restore", "a/b").status, leader()) == (0, ("a/b", 900))
    assert (rankline("scores", "retract", "a/b", "x", "-b", "watched").status, leader()) == (0, ("p99", 99))
    assert "retracted" in rankline("scores", "list", "a/b", "-b", "watched").out
    assert rankline("players", "export", "p99").json["boards"][0]["submissions"][0]["score"] == 99
    assert (rankline("players", "erase", "p99", stdin="n\n").status, leader()) == (1, ("p99", 99))
    assert (rankline("players", "erase", "p99", "--yes").status, leader()) == (0, ("p98", 98))
    assert rankline("admin-log", "--limit", 1, "--json").json["actions"][0]["action"] == "erasePlayer"


def test_verify_names_a_difference_and_rebuild_mends_it(rankline, stack):
    rankline("submit", "ann", 5)
    rankline("submit", "bob", 3)
    stack.drain()
    server = redis.Redis.from_url(stack.environment["RANKLINE_REDIS_URL"])
    for standings in server.scan_iter("*:standings:daily:*"):
        server.hdel(standings, "ann")

    found = rankline("verify", "-b", "default")

    assert (found.status, "ann" in found.out, "missing from Redis" in found.out) == (1, True, True)
    assert rankline("rebuild").status == 0
    assert rankline("verify", "--json").json["differences"] == []
