"""A board with a `hotLimit` on the local stack, compared with a model: exact at the top, within its bounds below."""

import random
import tempfile
from typing import Any

from more_itertools import sliced
from redis import Redis

from benchmarks.report import Report, latency
from benchmarks.stage import BATCH, TOP_SCORE, player_id
from tests.support import model
from tests.support.local_stack import RunningStack

PLAYERS = 200_000
HOT_LIMIT = 10_000
STEPS = 8
BOARD = "tiered"
API = "/api/v1/leaderboard"


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as directory, RunningStack(directory) as stack:
        settings = {"hotLimit": HOT_LIMIT, "operator": "latest", "periods": []}
        stack.http.put(f"/api/v1/boards/{BOARD}", json=settings).raise_for_status()
        game = _Game(stack)
        sizes = []
        for numbers in sliced(range(PLAYERS), PLAYERS // STEPS):
            game.play([player_id(number) for number in numbers])
            sizes.append(game.ranking_bytes())
        report.add(
            f"A ranking's Redis memory with `hotLimit` {HOT_LIMIT:,}, at each {PLAYERS // STEPS:,} players",
            ", ".join(f"{size / 1e6:.2f}" for size in sizes) + " MB",
            "flat: within 25% for 8× the players",
            max(sizes) < 1.25 * sizes[0],  # Redis's hash tables keep the size of their fullest moment.
        )

        # A third of the top get new scores. Most of them fall, which forces a refill. Some of the tail score too.
        rows = model.ranking(game.scores, operator="latest")
        movers = [*rows[:HOT_LIMIT:3], *game.random.sample(rows[HOT_LIMIT:], HOT_LIMIT // 3)]
        game.play([row.player for row in movers])
        rows = model.ranking(game.scores, operator="latest")
        _compare(report, game, rows)

        for name, among in (("the top", rows[:HOT_LIMIT]), ("the tail", rows[2 * HOT_LIMIT :])):
            took = latency(lambda among=among: game.get(f"rank/{game.random.choice(among).player}"), 300)
            report.add(f"A rank in {name} of that board, over HTTP", took)


class _Game:
    def __init__(self, stack: RunningStack) -> None:
        self.stack = stack
        self.random = random.Random(1)
        self.scores: list[model.Score] = []

    def play(self, players: list[str]) -> None:
        for some in sliced(players, BATCH):
            scores = [{"playerId": player, "score": self.random.randrange(TOP_SCORE)} for player in some]
            for score in scores:
                self.scores.append(model.Score(score["playerId"], (score["score"],), len(self.scores)))
            assert self.post("scores/batch", {"board": BOARD, "scores": scores})["accepted"] == len(some)
        self.stack.drain()

    def get(self, route: str, **query: Any) -> Any:
        return (
            self.stack.http.get(f"{API}/{route}", params={"board": BOARD, **query}).raise_for_status().json()
        )

    def post(self, route: str, body: Any, **query: Any) -> Any:
        return self.stack.http.post(f"{API}/{route}", json=body, params=query).raise_for_status().json()

    def ranking_bytes(self) -> int:
        """The memory of every key with the ranking's name: its entries, its histogram and its evictor's state."""
        with Redis.from_url(self.stack.environment["RANKLINE_REDIS_URL"]) as redis:
            return sum(
                redis.memory_usage(key, samples=0) or 0 for key in redis.scan_iter("*:alltime:alltime:")
            )


def _compare(report: Report, game: _Game, rows: list[model.Row]) -> None:
    listed = [
        (entry["rank"], entry["playerId"], entry["score"], entry.get("exact", True))
        for offset in range(0, HOT_LIMIT, BATCH)
        for entry in game.get("top", offset=offset, limit=BATCH)["entries"]
    ]
    wanted = [(row.rank, row.player, row.values[0], True) for row in rows[:HOT_LIMIT]]
    right = sum(pair[0] == pair[1] for pair in zip(listed, wanted, strict=False))
    work = f"Its top {HOT_LIMIT:,} of {PLAYERS:,}, after players have moved both ways"
    report.add(work, f"{right:,} equal to the model", "all", right == HOT_LIMIT)

    within, errors = 0, []
    for some in sliced(rows, BATCH):
        page = game.post("standings", {"playerIds": [row.player for row in some]}, board=BOARD)
        for row, entry in zip(some, page["entries"], strict=True):
            best, worst = entry.get("rankBounds", (entry["rank"], entry["rank"]))
            same = (entry["playerId"], entry["score"], page["total"]) == (row.player, row.values[0], PLAYERS)
            within += same and best <= row.rank <= worst and (row.rank > HOT_LIMIT or best == worst)
            if best < worst:
                errors.append(abs(entry["rank"] - row.rank) / row.rank)
    p99 = sorted(errors)[len(errors) * 99 // 100]
    measured = f"{within:,} right or within their bounds; {len(errors):,} are estimates, p99 error {p99:.3%}"
    report.add(f"All {PLAYERS:,} ranks", measured, "all; p99 under 1%", within == PLAYERS and p99 < 0.01)
