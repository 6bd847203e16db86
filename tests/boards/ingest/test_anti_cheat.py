import pytest

from tests.support.leaderboard import API, Leaderboard


def codes(result):
    return {rejection["index"]: rejection["error"]["code"] for rejection in result["rejected"]}


def test_a_score_out_of_bounds_is_refused_and_kept_in_the_trail(service):
    board = Leaderboard(service, decimals=1, antiCheat={"minScore": 0, "maxScore": "99.5"})

    refused = board.submit("a", "99.6", metadata={"level": 3})
    batch = board.batch([{"playerId": "a", "score": score} for score in ("-0.1", 0, "99.5")]).ok
    service.drain()

    assert (refused.status, "99.5" in refused.text, codes(batch)) == (422, False, {0: "score_out_of_bounds"})
    assert [status for _, status, _ in board.trail("a")] == ["refused", "refused", "counted", "counted"]
    oldest = service.get(f"{board.path}/players/a/submissions", offset=3).ok["submissions"][0]
    assert (oldest["reason"], oldest["metadata"]) == ("score_out_of_bounds", {"level": 3})
    assert [str(score) for _, _, score in board.top(period="daily")] == ["99.5"]


@pytest.mark.parametrize(
    ("settings", "scores", "refused"),
    [
        ({}, [500, 511, 510, 0, 520], [1]),
        ({"order": "asc"}, [500, 489, 490, 900, 480], [1]),
        ({"operator": "latest"}, [500, 0, 11, 10], [2]),
        ({"operator": "sum"}, [11, 10, -500, 10], [0]),
    ],
)
def test_a_jump_is_judged_the_same_singly_and_in_a_batch(service, settings, scores, refused):
    board = Leaderboard(service, antiCheat={"maxJump": 10}, **settings)

    singly = [board.submit("a", score, submissionId=index).status for index, score in enumerate(scores)]
    batch = board.batch([{"playerId": "b", "score": s, "submissionId": i} for i, s in enumerate(scores)]).ok

    assert [index for index, status in enumerate(singly) if status == 422] == list(codes(batch)) == refused
    assert board.rank("a").ok["score"] == board.rank("b").ok["score"]


@pytest.mark.parametrize("seconds_later", [0, 3 * 3600])
def test_used_ids_are_no_stepping_stones_for_a_jump(service, seconds_later):
    board = Leaderboard(service, antiCheat={"maxJump": 50})
    board.batch([{"playerId": "a", "score": 100, "submissionId": number} for number in range(2)])
    service.drain()
    service.clock.wait(seconds_later)

    climb = board.batch([{"playerId": "a", "score": 150 + 50 * n, "submissionId": n} for n in range(3)]).ok

    assert codes(climb) == {0: "conflict", 1: "conflict", 2: "jump_too_large"}


def test_probing_the_bounds_under_one_id_uses_up_the_hourly_limit(service):
    board = Leaderboard(service, antiCheat={"maxPerHour": 2, "maxScore": 50})

    assert [board.submit("a", score, submissionId="x").status for score in (90, 70, 50)] == [422, 422, 429]


def test_the_hourly_limit_slides_and_a_retry_does_not_use_it_up(service):
    board = Leaderboard(service, antiCheat={"maxPerHour": 2})
    assert [board.submit("a", 1, submissionId="x").status for _ in range(3)] == [200] * 3
    service.clock.wait(1800)

    batch = board.batch([{"playerId": player, "score": 2} for player in "aab"]).ok
    limited = board.submit("a", 3, submissionId="z")

    assert (codes(batch), limited.status) == ({1: "rate_limited"}, 429)
    assert 1700 < int(limited.headers["Retry-After"]) <= 1800
    assert board.submit("a", 1, submissionId="x").status == 200
    service.clock.wait(1801)
    assert board.submit("a", 3, submissionId="z").ok["score"] == 3
    service.drain()
    assert board.top(period="daily")[0] == (1, "a", 3)


def test_a_ticket_is_good_for_one_score_by_its_player_after_its_minimum_time(service):
    rules = {"tickets": {"minSeconds": 30, "maxSeconds": 600}}
    board, other = (
        Leaderboard(service, name, writers="players", antiCheat=rules) for name in ("game", "other")
    )
    token = service.token("a")
    ticket, unused = (
        service.post(f"{API}/tickets", {"board": "game", "playerId": "a"}, token=token).ok["ticket"]
        for _ in range(2)
    )

    assert board.submit("a", 5).error["code"] == "ticket_required"
    assert board.submit("a", 5, ticket=ticket).error["code"] == "played_too_fast"
    service.clock.wait(31)
    backdated = "0" * 16 + ticket[16:]
    for wrong in (board.submit("b", 5, ticket=ticket), other.submit("a", 5, ticket=ticket)):
        assert wrong.error["code"] == board.submit("a", 5, ticket=backdated).error["code"] == "ticket_invalid"
    assert [board.submit("a", score, ticket=ticket, token=token).status for score in (5, 5, 6)] == [
        200,
        200,
        409,
    ]
    assert board.submit("a", 6, ticket=ticket, submissionId="fresh").status == 400
    service.clock.wait(600)
    assert board.submit("a", 7, ticket=unused).error["code"] == "ticket_expired"
    assert board.submit("a", 5, ticket=ticket).ok["score"] == 5


@pytest.fixture
def watched(service):
    """100 players on 1 to 100: the fence is at 99 + 6 × 9 = 153."""
    board = Leaderboard(service, periods=["daily"], antiCheat={"outliers": {"minPlayers": 100}})
    board.batch([{"playerId": f"p{n}", "score": n} for n in range(1, 101)])
    return board


def held(board):
    return [(s["playerId"], s["score"]) for s in board.service.get(f"{board.path}/held").ok["submissions"]]


def test_an_outlier_is_held_until_it_is_approved_or_rejected(service, watched):
    answer = watched.submit("cheat", 154, submissionId="x")
    batch = watched.batch(
        [{"playerId": "star", "score": 500, "submissionId": "y"}, {"playerId": "ok", "score": 153}]
    )
    service.drain()

    assert (answer.status, answer.json["status"], batch.ok["held"]) == (202, "held", [0])
    assert watched.submit("cheat", 154, submissionId="x").json["status"] == "held"
    assert (held(watched), watched.top(limit=1)) == ([("cheat", 154), ("star", 500)], [(1, "ok", 153)])

    assert service.post(f"{watched.path}/players/star/submissions/y/approve").status == 200
    assert (
        service.post(f"{watched.path}/players/cheat/submissions/x/reject", {"reason": "replay"}).status == 200
    )
    assert service.post(f"{watched.path}/players/cheat/submissions/x/approve").status == 409
    service.drain()

    assert watched.top(limit=2) == watched.top(limit=2, period="daily") == [(1, "star", 500), (2, "ok", 153)]
    assert (held(watched), watched.trail("cheat")) == ([], [(154, "rejected", "outlier")])
    assert watched.submit("star", 400).status == 200


def test_a_small_board_holds_nothing(service):
    board = Leaderboard(service, antiCheat={"outliers": {}})
    board.play("A1 B2")

    assert board.submit("C", 10**9).ok["rank"] == 1
