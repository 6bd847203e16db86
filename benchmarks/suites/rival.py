"""Reads beside PyPI's `leaderboard`, on one Redis. It needs an old redis-py, so it gets a venv of its own."""

import json
import subprocess
import tempfile
import venv
from pathlib import Path

from benchmarks.report import Latency, Report, latency
from benchmarks.stage import BATCH, TOP_SCORE, player_id, stage
from benchmarks.suites.handlers import read_latencies
from chalicelib.auth.models import PUBLIC
from chalicelib.boards.index.service import Selection

ENTRIES = 200_000

_THEIR_READS = """
import json, random, sys, time
from leaderboard.leaderboard import Leaderboard

board, entries = Leaderboard("theirs", host="127.0.0.1", port=int(sys.argv[1])), int(sys.argv[2])
reads = {
    "Top 100, uncached": (100, lambda: board.leaders(1, page_size=100)),
    "Around": (11, lambda: board.around_me("player%09d" % random.randrange(entries), page_size=11)),
}
samples = {work: [] for work in reads}
for work, (size, read) in reads.items():
    assert len(read()) == size
    for _ in range(1000):
        started = time.perf_counter()
        read()
        samples[work].append((time.perf_counter() - started) * 1000)
print(json.dumps(samples))
"""


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as directory, stage(top_cache_seconds=0) as on:
        venv.create(directory, with_pip=True)
        python = Path(directory) / "bin" / "python"
        packages = ["leaderboard==3.7.3", "redis==2.10.6", "hiredis", "setuptools"]
        subprocess.run(
            [python, "-m", "pip", "install", "--quiet", *packages], check=True, capture_output=True
        )
        on.fill(on.board("ours"), range(ENTRIES))
        for start in range(0, ENTRIES, BATCH):
            on.redis.client.zadd(
                "theirs", {player_id(n): on.random.randrange(TOP_SCORE) for n in range(start, start + BATCH)}
            )
        theirs = json.loads(
            subprocess.check_output([python, "-c", _THEIR_READS, str(on.redis.port), str(ENTRIES)])
        )
        reading, ours = on.boards.reader, Selection("ours")
        calls = {
            "Top 100, uncached": lambda: reading.top(PUBLIC, ours, 100),
            "Around": lambda: reading.around(PUBLIC, ours, player_id(on.random.randrange(ENTRIES)), 5),
        }
        for work, handler, _ in read_latencies(on, "ours", ENTRIES):
            if work in theirs:
                our, their = latency(calls[work], runs=1000).p50, Latency.of(theirs[work]).p50
                measured = (
                    f"p50 {our:.2f} ms against {their:.2f} ms; {handler.p50:.2f} ms with our HTTP handler"
                )
                report.add(
                    f"{work}, call for call beside `leaderboard` 3.7.3", measured, "faster", our < their
                )
