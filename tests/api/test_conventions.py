import io
import json
import tracemalloc

import jsonschema_rs
import pytest

from chalicelib import telemetry
from tests.compatibility import fixture
from tests.support.faults import before_each, raising
from tests.support.hostile import HOSTILE_BODIES
from tests.support.leaderboard import API, Leaderboard


def test_any_origin_is_allowed_unless_some_are_listed(service):
    def allowed(method, origin):
        headers = service.request(method, f"{API}/top", token=None, headers={"origin": origin}).headers
        return headers.get("Access-Control-Allow-Origin")

    assert allowed("GET", "https://a.example") == allowed("OPTIONS", "https://a.example") == "*"
    service.restart(cors_origins="https://a.example, https://b.example")

    assert (
        allowed("GET", "https://b.example") == allowed("OPTIONS", "https://b.example") == "https://b.example"
    )
    assert allowed("GET", "https://c.example") is None
    assert (
        "Authorization" in service.request("OPTIONS", f"{API}/scores").headers["Access-Control-Allow-Headers"]
    )


def test_an_unexpected_error_is_logged_with_its_request_id_and_never_shown(service, monkeypatch):
    log = io.StringIO()
    monkeypatch.setattr(telemetry.logger.registered_handler, "stream", log)
    before_each(service.services.boards.reader, "top", raising(KeyError("a secret")))

    answer = service.get(f"{API}/top")

    line = json.loads(log.getvalue())
    assert (answer.status, answer.error["code"], "secret" in answer.text) == (500, "internal_error", False)
    assert (line["request_id"], line["exception_name"]) == (answer.headers["X-Request-Id"], "KeyError")


def test_replies_match_the_openapi_document(service):
    document, board = (
        service.get("/openapi.json", token=None).ok,
        Leaderboard(service, decimals=1, antiCheat={"maxScore": 9.5}),
    )
    answers = {
        ("post", f"{API}/scores"): board.submit("a", "1.5", metadata={"level": 3}),
        ("post", f"{API}/scores/batch"): board.batch([{"playerId": "b", "score": 1}, {}]),
        ("get", f"{API}/top"): board.get("top", limit=1),
        ("get", f"{API}/rank/{{playerId}}"): board.rank("a"),
        ("get", "/api/v1/boards/{board}"): service.get(board.path),
    }

    for (method, path), answer in answers.items():
        schema = document["paths"][path][method]["responses"]["200"]["content"]["application/json"]["schema"]
        validator = jsonschema_rs.validator_for(
            schema | {"components": json.loads(json.dumps(document["components"]))}
        )
        validator.validate(json.loads(answer.text))
        assert not validator.is_valid({"unheard": "of"})
    assert document["components"]["schemas"]["ScoreBody"]["properties"]["score"]["type"] == [
        "number",
        "string",
    ]


def test_the_released_schemas_keep_their_names(service):
    released = fixture.read("surface/openapi.json")["components"]["schemas"]
    current = service.get("/openapi.json").ok["components"]["schemas"]

    assert released.keys() - current.keys() == set()


@pytest.mark.parametrize("name", HOSTILE_BODIES)
def test_hostile_input_is_refused_without_growing_memory(service, name):
    body, status = HOSTILE_BODIES[name]
    service.post(f"{API}/scores", {"playerId": "a", "score": 1})

    tracemalloc.start()
    answer = service.post(f"{API}/scores", body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert (answer.status, len(answer.text) < 500) == (status, True)
    assert peak < 4 * len(body) + 5_000_000
