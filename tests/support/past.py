"""Words for tests of closed periods. The service's clock starts at noon on `DAY`."""

import json
import zlib

from chalicelib.backends.queues import Queue

DAY = {"period": "daily", "periodKey": "2026-03-20"}
NEXT_MORNING = "2026-03-21T06:00:00Z"


def reward_rule(ranks=None, **fields):
    chosen = {"ranks": ranks} if ranks else {}
    return {"period": "daily", "type": "currency", "value": 100, **chosen, **fields}


def rewards_of(service, player, **query):
    return service.get(f"/api/v1/players/{player}/rewards", **query).ok["rewards"]


def winners(board, **query):
    return [(w["rank"], w["playerId"]) for w in board.get("winners", **(DAY | query)).ok["winners"]]


def closed_keys(board, **query):
    return [period["periodKey"] for period in board.get("periods", **query).ok["periods"]]


def amendments(board):
    found = board.service.get(f"{board.path}/amendments").ok["amendments"]
    return {a["playerId"]: (a["previousScore"], a["score"], a["winnersDiffer"]) for a in found}


def dead_letter(board, scores, **fields):
    """Submits scores whose messages then go missing for longer than closing waits. Returns the messages."""
    board.service.drain()
    board.play(scores, **fields)
    bodies = board.service.take(Queue.SCORES)
    assert bodies
    board.service.clock.wait(36 * 60)
    return bodies


def redrive(service, bodies):
    assert service.deliver(Queue.SCORES, bodies) == []
    service.drain()


def kind_of(body):
    """The type of the task that a message starts."""
    return json.loads(body)["key"].partition(":")[0]


def data_items(service, prefix="", table="data"):
    name = service.services.table(table).name
    pages = service.services.aws.client("dynamodb").get_paginator("scan").paginate(TableName=name)
    return [item for page in pages for item in page["Items"] if item["pk"]["S"].startswith(prefix)]


def is_stored(service, text):
    """Whether the text is anywhere in the data and tasks tables, also inside a blob."""
    contents = (
        zlib.decompress(item["data"]["B"]) if "data" in item else str(item).encode()
        for item in (*data_items(service), *data_items(service, table="tasks"))
    )
    return any(text.encode() in content for content in contents)
