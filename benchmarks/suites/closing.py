"""Closing a day of a million entries at full depth, and reading its archive, on the local stack's stores."""

import json
import os
import random
import subprocess
import sys
import tempfile

from benchmarks.report import Report, latency
from benchmarks.stage import BATCH, TOP_SCORE, player_id
from chalicelib.boards.model.periods import Period
from chalicelib.boards.model.rankings import Ranking, ranking_to_read
from chalicelib.boards.model.sort_key import BATCH_INDEX_BITS
from chalicelib.boards.model.submission import Submission
from chalicelib.clock import HOUR, Clock
from chalicelib.settings import load_settings
from chalicelib.wiring.boards import BoardServices
from chalicelib.wiring.services import Services
from tests.support.local_stack import RunningStack

ENTRIES = 1_000_000
TARGET_MB = 256
API = "/api/v1/leaderboard"


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as directory, RunningStack(directory) as stack:
        settings = {"periods": ["daily"], "archiveDepth": None}
        stack.http.put("/api/v1/boards/one", json=settings).raise_for_status()
        os.environ.update(stack.environment)
        day = _fill(Services(load_settings(), Clock()).boards)

        command = [sys.executable, "-m", "benchmarks.closing_function", str(day.ends_at + HOUR), "one"]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        closed = json.loads(output.splitlines()[-1])
        query = {"board": "one", "period": "daily", "periodKey": day.key}
        assert stack.http.get(f"{API}/history", params=query).json()["archived"] == ENTRIES
        megabytes, work = closed["peakBytes"] / 1e6, "Closing 1M entries at full depth"
        report.add(
            f"{work}: the function's memory",
            f"{megabytes:.0f} MB",
            f"under {TARGET_MB} MB",
            megabytes < TARGET_MB,
        )
        report.add(
            f"{work}: time",
            f"{closed['seconds']:.1f} s, {closed['inDynamoDb']:.1f} s of it in emulated DynamoDB",
        )

        def read_rank() -> None:
            player = player_id(random.randrange(ENTRIES))
            stack.http.get(f"{API}/rank/{player}", params=query).raise_for_status()

        report.add("A rank in that archive, over HTTP on the local stack", latency(read_rank, runs=100))


def _fill(boards: BoardServices) -> Ranking:
    """Fills today's ranking in Redis only, and returns it."""
    board = boards.catalog.record_use(boards.catalog.cached("one"), ())
    now, chance = Clock().now(), random.Random(1)
    day = ranking_to_read(board, Period.DAILY, None, None, now)
    rankings = (day,)
    for start in range(0, ENTRIES, BATCH):
        sequence = now + start << BATCH_INDEX_BITS
        batch = [
            Submission(
                player_id(start + n), "-", (chance.randrange(TOP_SCORE),), sequence + n, rankings=rankings
            )
            for n in range(BATCH)
        ]
        boards.writer.fan_out(board, board.live, batch, ())
    return day
