"""The reads whose replies are recorded."""

from tests.compatibility.deployment import name_of
from tests.compatibility.recorder.history import ODD_ID
from tests.support.service import segment

YESTERDAY = {"period": "daily", "periodKey": "2026-03-19"}
TODAY = {"period": "daily", "periodKey": "2026-03-20"}
CONTESTS = ("open", "locking", "queued", "live", "finalizing", "final", "void")


def get(path, caller="admin", **query):
    return {"request": f"GET /api/{path}", "caller": caller} | ({"query": query} if query else {})


def ranking(route, board, caller="public", **query):
    return get(f"v1/leaderboard/{route}", caller, board=board, **query)


def all_reads(deployment):
    """Each first page is followed by a read with the cursor that the release gave for it."""
    first_pages = [
        ranking("top", "arcade", limit=2),
        ranking("top", "coins", limit=2),
        ranking("top", "deep", limit=10, offset=9),
        ranking("top", "arcade", limit=2, **YESTERDAY),
        ranking("periods", "laps", "server", period="season", limit=1),
        ranking("winners", "arcade", "admin", limit=1, **YESTERDAY),
        get("v1/boards", limit=1),
        get("v1/boards/arcade/amendments", limit=1),
        get("v1/players/ada/rewards", limit=1),
        get("v1/admin-log", limit=4),
        get("v3/contests", limit=1),
    ]
    replies = deployment.ask(first_pages)
    cursors = [replies[name_of(read)]["body"]["nextCursor"] for read in first_pages]
    assert all(cursors), cursors
    next_pages = [
        read | {"query": {k: v for k, v in read["query"].items() if k != "offset"} | {"cursor": cursor}}
        for read, cursor in zip(first_pages, cursors, strict=True)
    ]
    return [
        *_rankings(),
        *_archives(),
        *_administration(),
        *_players(),
        *_fantasy(),
        *first_pages,
        *next_pages,
    ]


def _rankings():
    yield ranking("top", "arcade", "server")
    yield ranking("top", "arcade", period="daily")
    yield ranking("top", "arcade", period="weekly", region="eu")
    yield ranking("top", "arcade", period="daily", region="us")
    yield ranking("rank/ada", "arcade")
    yield ranking(f"rank/{segment(ODD_ID)}", "arcade")
    yield ranking("rank/gia", "arcade")
    yield ranking("around/di", "arcade", count=1)
    yield ranking("friends", "arcade", "ada")
    yield ranking("friends", "arcade", "server", playerId="di")
    yield ranking("rank-for-score", "arcade", score=505, subscores=1)
    yield ranking("distribution", "arcade", buckets=3)
    yield ranking("top", "coins")
    yield ranking("top", "coins", period="season")
    yield ranking("rank/bo", "coins")
    yield ranking("top", "laps")
    yield ranking("top", "laps", "ada")
    yield ranking("top", "laps", "server", period="season")
    yield ranking("top", "deep", limit=3)
    yield ranking("rank/p04", "deep")
    yield ranking("around/p05", "deep", count=1)
    yield ranking("standings", "deep") | {
        "request": "POST /api/v1/leaderboard/standings",
        "body": {"playerIds": ["p01", "p12", "nobody"]},
    }
    for board in ("guarded", "islands", "cup", "gone"):
        yield ranking("top", board)
    yield ranking("top", "default", period="daily")


def _archives():
    yield ranking("history", "arcade", **YESTERDAY)
    yield ranking("history", "arcade", region="us", **YESTERDAY)
    yield ranking("rank/di", "arcade", **YESTERDAY)
    yield ranking("periods", "arcade", period="daily")
    yield ranking("winners", "arcade", "admin", region="eu", **YESTERDAY)
    yield get("v1/boards/arcade/amendments")
    yield get("v1/boards/islands/amendments")
    for season in ("1", "2"):
        yield ranking("history", "laps", "server", period="season", periodKey=season)
    for region in ({}, {"region": "north"}, {"region": "south"}):
        yield ranking("history", "islands", **TODAY, **region)
        yield ranking("winners", "islands", "admin", **TODAY, **region)
    yield ranking("periods", "islands", period="daily")
    yield ranking("winners", "cup", "admin", period="alltime")


def _administration():
    yield get("v1/boards")
    yield get("v1/boards/islands/regions")
    for board in ("coins", "laps"):
        yield get(f"v1/boards/{board}/season")
    for board in ("arcade", "coins", "guarded"):
        yield get(f"v1/boards/{board}/state")
    yield get("v1/boards/guarded/held")
    trails = {"arcade": "bo ivy eve", "coins": "bo", "laps": "cy", "guarded": "pam quin rex"}
    for board, players in trails.items():
        for player in players.split():
            yield get(f"v1/boards/{board}/players/{player}/submissions")
    yield get("v1/keys", "second admin")
    yield get("v1/keys", "server")
    yield get("v1/players/ada", "revoked")
    yield get("v1/operations/queues/scores/dead-letters")


def _players():
    for player in ("ada", "bo", "cy", "di", "eve", segment(ODD_ID)):
        yield get(f"v1/players/{player}", "server")
    for player in ("ada", "bo", "cy", "di"):
        yield get(f"v1/players/{player}/friends", "server")
    for player in ("ada", "gia", "hal", "jo"):
        yield get(f"v1/players/{player}/ban")
    yield get("v1/players/ada/rewards", "ada")
    for player in ("eve", "gus", "kai", "uma", "nia"):
        yield get(f"v1/players/{player}/rewards", "server")
    yield get("v1/players/ada/export")


def _fantasy():
    yield get("v3/rulesets/goals")
    yield get("v3/rulesets/goals", version=1)
    for match in ("played", "playing", "cricket"):
        yield get(f"v3/matches/{match}")
        yield get(f"v3/scores/match/{match}", "public")
    yield get("v3/matches/playing/events")
    yield get("v3/matches/playing/events/e2")
    yield get("v3/matches/cricket/events/b1")
    yield get("v3/matches/played/corrections")
    yield get("v3/scores/player/B", "public", matchId="played")
    yield get("v3/scores/player/B/history", "server", matchId="playing")
    for contest in CONTESTS:
        yield get(f"v3/contests/{contest}")
        yield get(f"v3/leaderboard/{contest}", "public")
    yield get("v3/contests/open/teams/t4", "server")
    yield get("v3/contests/live/ownership")
    for contest in ("live", "final"):
        yield get(f"v3/leaderboard/{contest}/rank/t1", "ada")
        yield get("v3/scores/team/t1", "ada", contestId=contest)
