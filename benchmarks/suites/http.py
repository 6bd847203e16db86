"""Throughput over HTTP on the local stack. The load generator, Redis and the emulator share its cores.

With `BENCH_EARLIER_RELEASE` the writes of release 0.1.0 are measured in the same way.
"""

import asyncio
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.cpu import cpu_seconds
from benchmarks.earlier_release import beside, earlier_checkout, new_stack
from benchmarks.report import Report, seconds
from tests.support.local_stack import RunningStack

LEADERBOARD = "/api/v1/leaderboard"
BATCH = 1000
BATCHED_SCORES = 60_000
READ_PLAYERS = 5000
READ_SECONDS = 5
SENDERS = 4
SINGLE_SCORES = 3000
CONNECTIONS = 16
ROUNDS = 3

# Sends scores with this key and these further fields. Returns how many, and the seconds that it took.
Sender = Callable[[RunningStack, str, dict[str, str]], tuple[int, float]]

_CONTENT_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_RANDOM_PLAYER = """
local path = "%s"
request = function() return wrk.format("GET", string.format(path, math.random(0, %d))) end
"""


@dataclass(frozen=True)
class Rates:
    """Scores a second, and the whole stack's CPU seconds for each score, which are 0 where they can't be read."""

    accepted: float
    drained: float
    cpu: float

    def describe_accepted(self) -> str:
        return f"{self.accepted:,.0f} scores/s"

    def describe_drained(self) -> str:
        return f"{self.drained:,.0f} scores/s" + (
            f" ({self.cpu * 1000:.3g} ms of CPU each)" if self.cpu else ""
        )


def run(report: Report) -> None:
    for operator in ("best", "sum"):
        _report_writes(report, operator)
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


def _report_writes(report: Report, operator: str) -> None:
    batches, then = _medians(_send_batches, operator)
    report.add(
        f"Batches of 1,000 accepted over HTTP and ranked all-time, `{operator}`",
        _beside(batches, then, Rates.describe_accepted),
        "20,000/s",
        batches.accepted >= 20_000,
    )
    report.add(
        f"The same, until in the ledger and all 8 rankings, `{operator}`",
        _beside(batches, then, Rates.describe_drained),
        "12,000/s",
        batches.drained >= 12_000,
    )

    singles, then = _medians(_send_singly, operator)
    report.add(
        f"Single scores accepted over HTTP and ranked all-time, {CONNECTIONS} connections, `{operator}`",
        _beside(singles, then, Rates.describe_accepted),
    )
    report.add(
        f"The same, until in the ledger and all 8 rankings, `{operator}`",
        _beside(singles, then, Rates.describe_drained)
        + (f"; {singles.drained / then.drained:.1f}× its rate" if then else ""),
        "4× release 0.1.0" + ("" if then else ", which needs `BENCH_EARLIER_RELEASE`"),
        singles.drained >= 4 * then.drained if then else None,
    )


def _beside(now: Rates, then: Rates | None, describe: Callable[[Rates], str]) -> str:
    return beside(describe(now), then and describe(then))


def _medians(send: Sender, operator: str) -> tuple[Rates, Rates | None]:
    """Of this release and of 0.1.0. They take turns, so that a busy moment of the machine favours neither."""
    checkout, now, then = earlier_checkout(), [], []
    for _ in range(ROUNDS):
        now.append(_measure(send, operator))
        if checkout:
            then.append(_measure(send, operator, checkout))
    return _median(now), _median(then) if then else None


def _median(rounds: list[Rates]) -> Rates:
    return Rates(*map(median, zip(*map(astuple, rounds), strict=True)))


def _measure(send: Sender, operator: str, checkout: Path | None = None) -> Rates:
    with new_stack(checkout) as stack:
        stack.http.put("/api/v1/boards/bench", json={"operator": operator}).raise_for_status()
        key = stack.http.post("/api/v1/keys", json={"role": "server"}).json()["key"]
        # Runs the schedule, which copies the players to Redis. Release 0.1.0 waits up to a minute for that.
        stack.set_clock(datetime.now(UTC).isoformat())
        stack.drain()
        required = {"submissionId": "first"} if operator == "sum" else {}
        cpu_before = _stack_cpu(stack)
        sent, accepting = send(stack, key, required)
        # The fan-out starts with the first score, so its time includes that of accepting them all.
        elapsed, cpu = accepting + seconds(stack.drain), _stack_cpu(stack) - cpu_before
        ranked = stack.http.get(f"{LEADERBOARD}/top?board=bench&region=eu&period=monthly&limit=1").json()[
            "total"
        ]
    if ranked != sent:
        raise RuntimeError(f"{ranked} of {sent} scores reached the regional ranking")
    return Rates(sent / accepting, sent / elapsed, cpu / sent)


def _stack_cpu(stack: RunningStack) -> float:
    return cpu_seconds(stack.process.pid) if Path("/proc/self/stat").exists() else 0.0


def _send_batches(stack: RunningStack, key: str, fields: dict[str, str]) -> tuple[int, float]:
    return BATCHED_SCORES, seconds(partial(_send, stack, _batches(BATCHED_SCORES, "bench", **fields), key))


def _send_singly(stack: RunningStack, key: str, fields: dict[str, str]) -> tuple[int, float]:
    """Uses bare sockets, because an HTTP library would cost as much CPU as the handler does."""
    address, bodies = urlsplit(stack.url), map(json.dumps, _scores(SINGLE_SCORES, "bench", **fields))
    head = f"POST {LEADERBOARD}/scores HTTP/1.1\r\nHost: {address.netloc}\r\nAuthorization: Bearer {key}\r\n"
    requests = iter([f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode() for body in bodies])

    async def keep_sending() -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        with closing(writer):
            for request in requests:
                writer.write(request)
                reply = await reader.readuntil(b"\r\n\r\n")
                length = _CONTENT_LENGTH.search(reply)
                if length is None or not reply.startswith(b"HTTP/1.1 200"):
                    raise RuntimeError(f"A score was not ranked: {reply.decode()}")
                await reader.readexactly(int(length[1]))

    async def send_all() -> None:
        await asyncio.gather(*(keep_sending() for _ in range(CONNECTIONS)))

    return SINGLE_SCORES, seconds(lambda: asyncio.run(send_all()))


def _report_reads(report: Report, env: dict[str, str], reads: list[tuple[str, str, int]]) -> None:
    with tempfile.TemporaryDirectory() as directory, new_stack(**env) as stack:
        _send(stack, _batches(READ_PLAYERS, "default"), stack.admin_key)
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


def _scores(players: int, board: str, **fields: str) -> list[dict[str, object]]:
    uniform = random.Random(1)
    return [
        {
            "board": board,
            "playerId": f"player-{number:08d}",
            "score": uniform.randrange(1, 10**9),
            "region": "eu",
            **fields,
        }
        for number in range(players)
    ]


def _batches(players: int, board: str, **fields: str) -> list[bytes]:
    scores = _scores(players, board, **fields)
    return [json.dumps({"scores": scores[at : at + BATCH]}).encode() for at in range(0, players, BATCH)]


def _send(stack: RunningStack, batches: list[bytes], key: str) -> None:
    def send(batch: bytes) -> None:
        reply = stack.http.post(
            f"{LEADERBOARD}/scores/batch", content=batch, headers={"Authorization": f"Bearer {key}"}
        )
        if reply.status_code != 200 or reply.json()["accepted"] != BATCH:
            raise RuntimeError(f"A batch was not accepted whole: {reply.status_code} {reply.text[:300]}")

    with ThreadPoolExecutor(SENDERS) as senders:
        list(senders.map(send, batches))
