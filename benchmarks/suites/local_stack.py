"""The local stack: how soon it is ready, how fresh its rankings are, and what it costs while idle."""

import tempfile
import time
from itertools import count

from benchmarks.cpu import cpu_seconds
from benchmarks.report import Report, latency, seconds
from infra.local.redis_server import find_redis_server
from tests.support.local_stack import RunningStack

LEADERBOARD = "/api/v1/leaderboard"
SCORES = 300
IDLE_SECONDS = 10


def run(report: Report) -> None:
    find_redis_server()  # Installing it is no part of starting.
    with tempfile.TemporaryDirectory() as directory:
        started = time.perf_counter()
        with RunningStack(directory) as stack:
            stack.http.get("/health").raise_for_status()
            ready = time.perf_counter() - started
            report.add("`rankline up` until /health answers", f"{ready:.1f} s", "under 10 s", ready < 10)

            numbers = count()
            fresh = latency(lambda: _submit_and_find(stack, next(numbers)), SCORES)
            work = "A score, until it shows in its regional ranking"
            report.add(work, fresh, "p99 under 1 s", fresh.p99 < 1000)
            report.add("`/_local/drain` with nothing queued", latency(stack.drain, 50, warm_up=5))
            _report_idle_cost(report, stack)
            report.add("Stopping and saving", f"{seconds(stack.stop):.1f} s")


def _submit_and_find(stack: RunningStack, number: int) -> None:
    score = {"playerId": f"player-{number}", "score": number, "region": "eu"}
    stack.http.post(f"{LEADERBOARD}/scores", json=score).raise_for_status()
    deadline = time.monotonic() + 30
    while stack.http.get(f"{LEADERBOARD}/rank/player-{number}?region=eu").status_code != 200:
        if time.monotonic() > deadline:
            raise TimeoutError(f"Score {number} never reached its region")
        time.sleep(0.002)


def _report_idle_cost(report: Report, stack: RunningStack) -> None:
    try:
        before = cpu_seconds(stack.process.pid)
    except FileNotFoundError:
        report.add("CPU used by an idle stack", "not measured: needs Linux's /proc")
        return
    time.sleep(IDLE_SECONDS)
    share = (cpu_seconds(stack.process.pid) - before) / IDLE_SECONDS
    report.add("CPU used by an idle stack", f"{share:.1%} of one core")
