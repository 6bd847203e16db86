"""Throughput over HTTP on the local stack. The load generator, Redis and the emulator share its cores."""

import json
import random
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import boto3
from botocore.config import Config

from benchmarks.report import Report, seconds
from tests.support.local_stack import RunningStack

LEADERBOARD = "/api/v1/leaderboard"
BATCH = 1000
BATCHED_SCORES = 40_000
READ_PLAYERS = 5000
READ_SECONDS = 5
SENDERS = 4
ITEMS_PER_WRITE = 25

_RANDOM_PLAYER = """
local path = "%s"
request = function() return wrk.format("GET", string.format(path, math.random(0, %d))) end
"""


def run(report: Report) -> None:
    for operator in ("best", "sum"):
        with tempfile.TemporaryDirectory() as directory, RunningStack(directory) as stack:
            _report_batches(report, stack, operator)
    if shutil.which("wrk") is None:
        report.add("Reads over HTTP", "not measured: `wrk` is not on PATH")
        return
    cached = [
        ("rank", "rank/player-%08d", 3000),
        ("around", "around/player-%08d", 2000),
        ("top-100", "top", 3000),
    ]
    _report_reads(report, {}, cached)
    _report_reads(report, {"RANKLINE_TOP_CACHE_SECONDS": "0"}, [("top-100, cache off", "top", 1000)])


def _report_batches(report: Report, stack: RunningStack, operator: str) -> None:
    stack.http.put("/api/v1/boards/bench", json={"operator": operator}).raise_for_status()
    required = {"submissionId": "first"} if operator == "sum" else {}
    batches = _batches(BATCHED_SCORES, "bench", **required)
    accepting = seconds(lambda: _send(stack, batches))
    draining = seconds(stack.drain)
    ranked = stack.http.get(f"{LEADERBOARD}/top?board=bench&region=eu&period=monthly&limit=1").json()["total"]
    if ranked != BATCHED_SCORES:
        raise RuntimeError(f"{ranked} of {BATCHED_SCORES} scores reached the regional ranking")

    accepted = BATCHED_SCORES / accepting
    work = f"Batches of 1,000 accepted over HTTP and ranked all-time, `{operator}`"
    report.add(work, f"{accepted:,.0f} scores/s", "20,000/s", accepted >= 20_000)
    # The fan-out starts with the first batch, so its time includes that of accepting them all.
    drained, bare = BATCHED_SCORES / (accepting + draining), _bare_write_rate(stack)
    measured = f"{drained:,.0f} scores/s, {drained / bare:.0%} of the emulator's bare {bare:,.0f} items/s"
    report.add(
        f"The same, until in the ledger and all 8 rankings, `{operator}`",
        measured,
        "70%",
        drained >= 0.7 * bare,
    )


def _bare_write_rate(stack: RunningStack) -> float:
    """The fan-out's own items, written to the same table under new keys by a client that does nothing else."""
    variables = stack.environment
    table = variables["RANKLINE_RESOURCE_PREFIX"] + "ledger"
    dynamodb = boto3.client(
        "dynamodb", endpoint_url=variables["AWS_ENDPOINT_URL"], config=Config(parameter_validation=False)
    )
    items = dynamodb.scan(TableName=table, Limit=2000)["Items"]
    puts = [
        {"PutRequest": {"Item": item | {"sk": {"S": f"{item['sk']['S']}{copy}"}}}}
        for copy in range(5)
        for item in items
    ]
    started = time.perf_counter()
    for start in range(0, len(puts), ITEMS_PER_WRITE):
        dynamodb.batch_write_item(RequestItems={table: puts[start : start + ITEMS_PER_WRITE]})
    return len(puts) / (time.perf_counter() - started)


def _report_reads(report: Report, env: dict[str, str], reads: list[tuple[str, str, int]]) -> None:
    with tempfile.TemporaryDirectory() as directory, RunningStack(directory, env=env) as stack:
        _send(stack, _batches(READ_PLAYERS, "default"))
        stack.drain()
        script = Path(directory) / "requests.lua"
        for name, path, target in reads:
            script.write_text(_RANDOM_PLAYER % (f"{LEADERBOARD}/{path}", READ_PLAYERS - 1))
            rate = _wrk(stack.url, script)
            report.add(
                f"Reads over HTTP, `wrk -t1 -c16`: {name}", f"{rate:,.0f}/s", f"{target:,}/s", rate >= target
            )


def _wrk(url: str, script: Path) -> float:
    command = ["wrk", "-t1", "-c16", f"-d{READ_SECONDS}s", "-s", str(script), url]
    output = subprocess.check_output(command, text=True)
    rate = re.search(r"Requests/sec:\s+([\d.]+)", output)
    if rate is None or "Non-2xx" in output or "Socket errors" in output:
        raise RuntimeError(f"Some requests failed:\n{output}")
    return float(rate[1])


def _batches(players: int, board: str, **fields: str) -> list[bytes]:
    uniform = random.Random(1)
    scores = [
        {
            "board": board,
            "playerId": f"player-{number:08d}",
            "score": uniform.randrange(1, 10**9),
            "region": "eu",
            **fields,
        }
        for number in range(players)
    ]
    return [json.dumps({"scores": scores[at : at + BATCH]}).encode() for at in range(0, players, BATCH)]


def _send(stack: RunningStack, batches: list[bytes]) -> None:
    def send(batch: bytes) -> None:
        reply = stack.http.post(f"{LEADERBOARD}/scores/batch", content=batch)
        if reply.status_code != 200 or reply.json()["accepted"] != BATCH:
            raise RuntimeError(f"A batch was not accepted whole: {reply.status_code} {reply.text[:300]}")

    with ThreadPoolExecutor(SENDERS) as senders:
        list(senders.map(send, batches))
