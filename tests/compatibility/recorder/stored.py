"""Saves the stores after `History`, then loads them into the release as the tests will, and saves its replies."""

import json
from datetime import datetime

from chalicelib.clock import to_datetime
from tests.compatibility import fixture
from tests.compatibility.deployment import empty_deployment, name_of
from tests.compatibility.recorder.history import History
from tests.compatibility.recorder.kinds import require_every_kind, require_unaided_work
from tests.compatibility.recorder.reads import all_reads
from tests.compatibility.replies import ANY_TIME

# These say when something ran. They are kept exactly, unless it ran after the data was saved.
_TIMES_OF_WORK = ("lastUpdated", "grantedAt", "closedAt", "amendedAt", "settledAt", "time")
# The emulator makes the first two. An error's message is for people, and may be reworded.
_NOT_COMPARED = ("messageId", "sentAt", "message")
# These depend on how updates happened to be grouped into pushes.
_NOT_COMPARED_IN_PUSHES = ("type", "version", "timestamp", "removed", "reset", "own")
_ESTIMATES = ("rank", "rankBounds", "percentile")
_GARBAGE = ("amendments#", "archives#", "blob#", "chore#", "rebuild#", "winners#")


def record(redis_server, scratch):
    with empty_deployment(redis_server) as deployment:
        history = History(deployment)
        history.play()
        _save_stores(deployment, history)
        reads = all_reads(deployment)
    assert len({name_of(read) for read in reads}) == len(reads)

    whole, emptied = (_run(redis_server, reads, with_redis) for with_redis in (True, False))
    for read in reads:
        name = name_of(read)
        read["loaded"] = whole["loaded"][name]
        # The others are saved only where they differ.
        for stage, reply, otherwise in (
            ("loadedWithoutRedis", emptied["loaded"][name], whole["loaded"][name]),
            ("finished", whole["finished"][name], whole["loaded"][name]),
            ("finishedWithoutRedis", emptied["finished"][name], whole["finished"][name]),
        ):
            if reply != otherwise:
                read[stage] = reply
    fixture.write("stored/replies.jsonl", reads)

    for name in ("events", "pushes"):
        fixture.write(f"stored/{name}.json", {"with Redis": whole[name], "without Redis": emptied[name]})
    fixture.write("stored/deleted.jsonl", sorted(whole["deleted"] - emptied["kept"]))


def _save_stores(deployment, history):
    tables = {table: fixture.dump_table(table) for table in fixture.TABLES}
    redis_keys = fixture.dump_redis(deployment.redis)
    require_every_kind(tables, history.messages, redis_keys)
    require_unaided_work(tables, history.messages)
    for table, items in tables.items():
        fixture.write(f"stored/{table}.jsonl", items)
    fixture.write("stored/queues.jsonl", history.messages)
    fixture.write("stored/redis.jsonl", redis_keys)
    saved_at = to_datetime(deployment.service.clock.now())
    fixture.write(
        "stored/context.json", {"savedAt": saved_at, "tokens": history.tokens, "ticket": history.ticket}
    )


def _run(redis_server, reads, with_redis):
    saved_at = datetime.fromisoformat(fixture.read("stored/context.json")["savedAt"])
    with empty_deployment(redis_server) as deployment:
        deployment.load(with_redis=with_redis)
        before = deployment.stored_keys()
        loaded = deployment.ask(reads)
        deployment.finish_work()
        after = deployment.stored_keys()
        pushes = {
            connection: {name: value for name, value in push.items() if name not in _NOT_COMPARED_IN_PUSHES}
            for connection, push in deployment.lists_on_sockets().items()
        }
        events = {key: event for key, event in sorted(deployment.events().items()) if _is_certain(event)}
        finished = {name: _without_estimates(reply) for name, reply in deployment.ask(reads).items()}
        seen = {"loaded": loaded, "finished": finished, "events": events, "pushes": pushes}
    return _comparable(seen, saved_at) | {"deleted": set(filter(_is_garbage, before - after)), "kept": after}


def _comparable(value, saved_at, field=None):
    if isinstance(value, dict):
        return {k: _comparable(v, saved_at, k) for k, v in value.items() if k not in _NOT_COMPARED}
    if isinstance(value, list):
        return [_comparable(member, saved_at) for member in value]
    if field in _TIMES_OF_WORK and value and datetime.fromisoformat(value) > saved_at:
        return ANY_TIME
    return value


def _without_estimates(reply):
    """An estimated rank depends on the order in which entries were moved to the tail."""
    if reply["body"].get("exact") is not False:
        return reply
    return reply | {"body": {name: value for name, value in reply["body"].items() if name not in _ESTIMATES}}


def _is_certain(event):
    """Which scores share a `scores.updated` event depends on batching, unless it was waiting already."""
    return event["type"] != "scores.updated" or "while-sns-was-down" in json.dumps(event, default=str)


def _is_garbage(key):
    """Leaves out the bookkeeping that another design might keep for longer."""
    store, name, *_ = key
    if store == "redis":
        return ":keys:" in name or ":standings:" in name
    return store != "data" or name.startswith(_GARBAGE)
