"""On the local stack: from posting a ball until a reader sees the standings that it causes."""

import os
import tempfile
import time
from itertools import islice
from typing import Any

from benchmarks.fantasy.cricket_game import CricketGame, balls
from benchmarks.report import Report, latency
from chalicelib.clock import Clock
from chalicelib.settings import load_settings
from chalicelib.wiring.services import Services
from tests.support.local_stack import RunningStack

TEAMS = 200_000


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as directory, RunningStack(directory) as stack:
        os.environ.update(stack.environment)
        game = CricketGame(Services(load_settings(), Clock()), "match")
        (contest,) = game.lock([game.matrix(TEAMS)])
        feed = balls("posted")
        stack.http.post(
            "/api/v3/matches/match/events", json={"events": list(islice(feed, 60))}
        ).raise_for_status()
        stack.drain()
        took = latency(lambda: _post_and_find(stack, contest, next(feed)), 100, warm_up=10)
        report.add(
            "Local stack: POST a ball to readable standings, 200,000 teams",
            took,
            "p50 under 120 ms",
            took.p50 < 120,
        )


def _post_and_find(stack: RunningStack, contest: str, event: dict[str, Any]) -> None:
    def version() -> int:
        return stack.http.get(f"/api/v3/leaderboard/{contest}?limit=10").raise_for_status().json()["version"]

    before, deadline = version(), time.monotonic() + 30
    stack.http.post("/api/v3/matches/match/events", json={"events": [event]}).raise_for_status()
    while version() == before:
        if time.monotonic() > deadline:
            raise TimeoutError(f"Event {event['eventId']} never reached the standings")
        time.sleep(0.003)
