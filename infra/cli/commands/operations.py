"""`rankline status`, `dead-letters` and `redrive`. They use the HTTP API, so they work on any deployment."""

from typing import Annotated, Any

import typer

from chalicelib.backends.queues import Queue
from infra.cli.client import Client, with_client
from infra.cli.output import AsJson, Failure, print_json, print_table, progress, say

commands = typer.Typer()

_OPERATIONS = "/api/v1/operations"
_MAX_PER_REQUEST = 1000


@commands.command()
@with_client
def status(api: Client, as_json: AsJson = False) -> None:
    """Show queues, tasks and Redis's health. Exits with 1 if something needs attention."""
    found = api.get(f"{_OPERATIONS}/status")
    if as_json:
        print_json(found)
    else:
        fields = ("queue", "waiting", "inFlight", "delayed", "deadLetters")
        rows = [[queue[field] for field in fields] for queue in found["queues"]]
        print_table(("Queue", "Waiting", "In flight", "Delayed", "Dead letters"), rows)
        if "tasks" in found:  # An earlier release of the service has none.
            _print_tasks(found["tasks"])
        say(_describe_redis(found["redis"]) + (", full" if found.get("redisFull") else ""))
        say(f"Rankline {found['version']} {'is healthy' if found['healthy'] else 'needs attention'}")
    if not found["healthy"]:
        raise Failure(". ".join(found["problems"]))


@commands.command()
@with_client
def dead_letters(api: Client, queue: Queue, as_json: AsJson = False) -> None:
    """Show up to ten of a queue's dead letters, leaving them in place."""
    found = api.get(f"{_OPERATIONS}/queues/{queue}/dead-letters")
    if as_json:
        print_json(found)
    else:
        rows = [
            (letter["messageId"], letter["sentAt"], letter["body"][:100]) for letter in found["deadLetters"]
        ]
        print_table(("Message", "Sent", "Starts with"), rows)


@commands.command()
@with_client
def redrive(
    api: Client,
    queue: Annotated[Queue | None, typer.Argument(help="By default, every queue.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Return at most this many to each queue.")] = None,
    as_json: AsJson = False,
) -> None:
    """Return dead letters to their queues. Nothing is counted twice."""
    # Move no more than are there at the start, or messages that fail again would go round for ever.
    depths = {found["queue"]: found["deadLetters"] for found in api.get(f"{_OPERATIONS}/status")["queues"]}
    moved = {
        name: _redrive(api, name, min(depth, limit or depth))
        for name, depth in depths.items()
        if queue in (None, name)
    }
    if as_json:
        print_json({"moved": moved})
    else:
        print_table(("Queue", "Returned"), list(moved.items()))


def _redrive(api: Client, queue: str, limit: int) -> int:
    moved = 0
    with progress(queue, limit) as set_progress:
        while moved < limit:
            body = {"limit": min(limit - moved, _MAX_PER_REQUEST)}
            step = api.post(f"{_OPERATIONS}/queues/{queue}/redrive", body, repeatable=True)["moved"]
            if not step:
                break
            moved += step
            set_progress(moved)
    return moved


def _print_tasks(status: dict[str, Any]) -> None:
    counts = ", ".join(f"{status[state]:,} {state}" for state in ("due", "running", "failing"))
    say(f"Tasks: {'at least ' * status['more']}{counts}")
    if status["tasks"]:
        fields = ("type", "subject", "state", "dueAt", "failures", "error")
        rows = [[task[field] for field in fields] for task in status["tasks"]]
        print_table(("Task", "For", "State", "Due", "Failures", "Last error"), rows)


def _describe_redis(redis: dict[str, Any]) -> str:
    if not redis["reachable"]:
        return "Redis: not answering"
    used = (
        f"Redis: {redis['usedBytes'] / 1e6:,.1f} MB in {redis['shards']} shard{'s' * (redis['shards'] > 1)}"
    )
    fullest = redis.get("fullestShardPercent")
    return f"{used}, no limit" if fullest is None else f"{used}, the fullest at {fullest}%"
