"""The real app on the real stack. `make test-localstack` runs these against LocalStack."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx
import pytest

from tests.support.local_stack import RunningStack

LEADERBOARD = "/api/v1/leaderboard"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with RunningStack(tmp_path_factory.mktemp("end-to-end"), "--workers", "2") as running:
        yield running


@pytest.fixture
def board(stack, request):
    name = request.node.originalname[5:35].replace("_", "-").strip("-")
    stack.http.put(f"/api/v1/boards/{name}", json={}).raise_for_status()
    return name


def submit(stack, board, player, score, **fields):
    body = {"board": board, "playerId": player, "score": score, **fields}
    return stack.http.post(f"{LEADERBOARD}/scores", json=body).raise_for_status().json()


def top(stack, board, **query):
    page = stack.http.get(f"{LEADERBOARD}/top", params={"board": board, **query}).raise_for_status().json()
    assert page["total"] == len(page["entries"])
    return [(entry["playerId"], entry["score"]) for entry in page["entries"]]


def test_the_banner_leads_to_the_console_and_the_demo(stack):
    assert "for the console. `rankline demo` fills it" in stack.output
    assert stack.http.get("/").headers["Content-Type"].startswith("text/html")


def test_a_score_reaches_its_region_and_no_read_is_older_than_the_drain(stack, board):
    assert submit(stack, board, "A", 10, region="eu")["rank"] == 1
    submit(stack, board, "B", 20, region="us")
    stack.drain()
    assert top(stack, board, region="eu") == [("A", 10)]
    submit(stack, board, "C", 30, region="eu")
    stack.drain()
    assert top(stack, board, region="eu") == [("C", 30), ("A", 10)]


def test_moving_the_clock_starts_a_new_day(stack, board):
    stack.set_clock("2090-03-14T06:00:00Z")
    submit(stack, board, "A", 10)
    stack.drain()
    assert top(stack, board, period="daily", periodKey="2090-03-14") == [("A", 10)]
    assert top(stack, board, period="daily") == [("A", 10)]
    stack.set_clock("2090-03-15T06:00:00Z")
    stack.set_clock("2090-03-15T06:00:00Z")
    assert top(stack, board, period="daily") == []
    assert top(stack, board) == [("A", 10)]


def test_a_restart_keeps_scores_keys_and_the_clock(stack, board):
    stack.set_clock("2091-01-01T06:00:00Z")
    admin_key = stack.admin_key
    submit(stack, board, "A", 10, region="eu")
    submit(stack, board, "B", 20, region="eu")
    stack.restart()
    submit(stack, board, "A", 30, region="eu")
    stack.drain()
    assert stack.admin_key == admin_key
    assert top(stack, board) == [("A", 30), ("B", 20)]
    assert top(stack, board, region="eu", period="daily", periodKey="2091-01-01") == [("A", 30), ("B", 20)]


def test_concurrent_requests_get_their_own_replies(stack, board):
    with ThreadPoolExecutor(8) as clients:
        replies = list(clients.map(lambda n: submit(stack, board, f"p{n}", n), range(60)))
    assert [(reply["playerId"], reply["score"]) for reply in replies] == [(f"p{n}", n) for n in range(60)]


def test_ids_in_paths_are_decoded_exactly_once(stack, board):
    for player in ("a/b", "100%25", "é +{x}", "{}"):
        submit(stack, board, player, 1)
        reply = stack.http.get(f"{LEADERBOARD}/rank/{quote(player, safe='')}", params={"board": board})
        assert reply.json()["playerId"] == player


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "/nowhere", None, 404, "not_found"),
        ("GET", f"{LEADERBOARD}/rank//", None, 404, "not_found"),
        ("DELETE", "/health", None, 405, "method_not_allowed"),
        ("GET", "/_local/drain", None, 405, "method_not_allowed"),
        ("GET", f"{LEADERBOARD}/top?region=%FF", None, 400, "invalid_input"),
        ("GET", "/health?" + "x" * 30_000, None, 413, "too_large"),
        ("POST", f"{LEADERBOARD}/scores", b'{"playerId": "\xff", "score": 1}', 400, "invalid_input"),
        ("POST", f"{LEADERBOARD}/scores", b" " * 7_000_000, 413, "too_large"),
        ("POST", "/_local/clock", b'{"now": "2001-01-01T00:00:00Z"}', 400, "invalid_input"),
        ("POST", "/_local/clock", b'{"now": "9999-12-31T23:59:59-12:00"}', 400, "invalid_input"),
        ("POST", "/_local/clock", b'{"now": "2150-01-01T00:00:00"}', 400, "invalid_input"),
        ("POST", "/_local/clock", None, 400, "invalid_input"),
    ],
    ids=lambda value: str(value)[:32],
)
def test_the_gateway_refuses_in_the_format_of_the_api(stack, method, path, body, status, code):
    reply = stack.http.request(method, path, content=body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)


@pytest.mark.parametrize("route", ["/_local/drain", "/_local/clock"])
def test_the_local_routes_need_an_admin_key(stack, route):
    server_key = stack.http.post("/api/v1/keys", json={"role": "server"}).json()["key"]
    assert httpx.post(stack.url + route, trust_env=False).status_code == 401
    assert stack.http.post(route, headers={"Authorization": f"Bearer {server_key}"}).status_code == 403
