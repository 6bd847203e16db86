import pytest

from chalicelib.backends.queues import Queue
from tests.support.faults import Crash, crash, once_after, once_before
from tests.support.leaderboard import Leaderboard

BAN = "/api/v1/players/A/ban"


@pytest.mark.parametrize(("operator", "left"), [("best", 7), ("latest", 5), ("sum", 12)])
def test_retracting_recomputes_every_ranking_from_the_rest(service, operator, left):
    board = Leaderboard(service, operator=operator)
    board.play("A7 A5 A99", region="EU")
    service.drain()

    assert board.retract("A", "s3").status == board.retract("A", "s3").status == 200

    assert board.everywhere("EU") == [[(1, "A", left)]] * 8
    assert board.trail("A")[-1] == (99, "retracted", None)
    assert board.retract("A", "unknown").status == 404
    assert service.post(f"{board.path}/players/A/submissions/s1/approve").status == 409


@pytest.mark.parametrize("fields", [{}, {"submissionId": "x"}])
def test_nothing_brings_a_retracted_score_back(service, fields):
    board = Leaderboard(service)
    submission_id = board.submit("A", 99, region="EU", **fields).ok["submissionId"]
    queued = service.take(Queue.SCORES)

    assert board.retract("A", submission_id).status == 200
    assert board.top() == []
    service.deliver(Queue.SCORES, queued)
    board.rebuild()
    service.clock.wait(3 * 3600)
    service.deliver(Queue.SCORES, queued)

    assert board.everywhere("EU") == [[]] * 8


def test_a_retraction_whose_function_died_is_finished_by_the_schedule(service, boards):
    board = Leaderboard(service)
    board.play("A5 A99")
    service.drain()
    once_after(boards.ledger.stores.decisions, "put", crash)
    with pytest.raises(Crash):
        board.retract("A", "s2")

    service.move_clock("2026-03-20T12:02:00Z")

    assert board.top() == [(1, "A", 5)]


def test_a_ban_hides_a_player_everywhere_until_it_is_lifted(service):
    board, other = Leaderboard(service), Leaderboard(service, "other", operator="sum")
    board.play("A99 B5", region="EU")
    service.drain()
    other.play("A3 B1", region="EU")

    assert service.put(BAN).ok == service.get(BAN).ok == {"playerId": "A", "banned": True}
    assert other.top() == [(1, "B", 1)]
    assert board.submit("A", 100).error["code"] == "player_banned"
    service.drain()
    assert (board.everywhere("EU"), other.everywhere("EU")) == ([[(1, "B", 5)]] * 8, [[(1, "B", 1)]] * 8)

    service.delete(BAN)

    assert board.everywhere("EU") == [[(1, "A", 99), (2, "B", 5)]] * 8
    assert other.everywhere("EU") == [[(1, "A", 3), (2, "B", 1)]] * 8


@pytest.mark.parametrize("step", ["alltime_call", "fan_out"])
def test_a_ban_that_lands_just_before_a_write_is_not_undone_by_it(service, boards, step):
    board = Leaderboard(service)
    once_before(boards.writer, step, lambda: service.put(BAN))

    board.submit("A", 99, region="EU")
    service.drain()

    assert board.everywhere("EU") == [[]] * 8


def test_a_ban_that_is_lifted_while_the_only_score_is_queued_leaves_nothing_behind(service):
    board = Leaderboard(service)
    board.play("A99 B5", region="EU")
    service.put(BAN)
    service.delete(BAN)

    service.drain()

    assert board.everywhere("EU") == [[(1, "A", 99), (2, "B", 5)]] * 8


def test_an_erased_player_appears_nowhere_before_or_after_a_rebuild(service, redis_server):
    board, name = Leaderboard(service, operator="sum", ties="dense"), "Forgettable"
    service.put(f"/api/v1/players/{name}", {"playerName": f"{name} Person"})
    board.submit(name, 5, submissionId="x", region="EU", metadata=name)
    board.play("B1", region="EU")
    service.drain()
    board.retract(name, "x")
    board.submit(name, 99, submissionId="y", region="EU")

    assert service.delete(f"/api/v1/players/{name}").ok["erased"]
    assert board.top() == [(1, "B", 1)]
    service.move_clock("2026-03-20T13:00:00Z")

    assert board.everywhere("EU") == [[(1, "B", 1)]] * 8
    dynamodb, redis = service.services.aws.client("dynamodb"), redis_server.client
    assert name not in str(
        [dynamodb.scan(TableName=table)["Items"] for table in ("test-data", "test-ledger")]
    )
    assert name not in str([redis.sort(key, by="nosort") for key in redis.scan_iter(_type="zset")])
    assert name not in str([redis.hgetall(key) for key in redis.scan_iter(_type="hash")])
    assert name not in str([redis.get(key) for key in redis.scan_iter(_type="string")])
    board.rebuild()
    assert board.everywhere("EU") == [[(1, "B", 1)]] * 8


def test_an_erased_player_can_start_afresh(service):
    board = Leaderboard(service, operator="sum")
    board.submit("A", 99, submissionId="x")
    service.drain()
    service.delete("/api/v1/players/A")

    assert board.submit("A", 2, submissionId="x").ok["score"] == 2
    service.move_clock("2026-03-20T13:00:00Z")

    assert (board.top(period="daily"), board.trail("A")) == ([(1, "A", 2)], [(2, "counted", None)])


def test_erasure_does_not_lift_a_ban(service):
    service.put(BAN)
    service.delete("/api/v1/players/A")

    assert service.get(BAN).ok["banned"]


def test_the_export_holds_a_players_data_and_nobody_elses(service):
    Leaderboard(service, "one").play("A1 B2")
    Leaderboard(service, "two").play("A3")
    service.put("/api/v1/players/A", {"playerName": "Ada"})
    service.put("/api/v3/matches/m", {"ruleSet": "points", "players": [{"playerId": "x"}]})
    service.put("/api/v3/contests/c", {"matchIds": ["m"]})
    teams = [{"teamId": f"of {user}", "userId": user, "players": ["x"]} for user in "AB"]
    service.post("/api/v3/contests/c/teams", {"teams": teams})
    service.drain()

    export = service.get("/api/v1/players/A/export").ok
    assert [(t["contestId"], t["teamId"], t["players"]) for t in export["teams"]] == [("c", "of A", ["x"])]
    service.delete("/api/v1/players/A")
    assert service.get("/api/v3/contests/c/teams/of%20A").status == 404

    assert export["profile"]["playerName"] == "Ada"
    assert {b["board"]: [s["score"] for s in b["submissions"]] for b in export["boards"]} == {
        "one": [1],
        "two": [3],
    }


def test_every_admin_action_is_logged_with_its_key(service):
    created = service.post("/api/v1/keys", {"role": "admin"}).ok
    service.put(BAN, {"reason": "aimbot"}, token=created["key"])
    service.delete("/api/v1/boards/missing", token=created["key"])

    newest = service.get("/api/v1/admin-log", limit=2).ok
    oldest = service.get("/api/v1/admin-log", cursor=newest["nextCursor"]).ok

    assert [
        (a["keyId"], a["action"], a["targets"], a["outcome"]) for a in newest["actions"] + oldest["actions"]
    ] == [
        (created["keyId"], "deleteBoard", {"board": "missing"}, "unknown_board"),
        (created["keyId"], "banPlayer", {"playerId": "A"}, "done"),
        ("root", "createKey", {}, "done"),
    ]
    assert "aimbot" in newest["actions"][1]["body"]
