"""One contest of ten million teams. Setting it up takes about a minute and 3 GB."""

from benchmarks.fantasy.cricket_game import CricketGame
from benchmarks.fantasy.harness import emulated_service
from benchmarks.report import Report
from benchmarks.suites.fantasy import play, until_readable

TEAMS = 10_000_000
BALLS = 8


def run(report: Report) -> None:
    with emulated_service() as service:
        game = CricketGame(service.services, "huge")
        (contest,) = game.lock([game.matrix(TEAMS)])
        run = play(game, BALLS)
        assert service.get(f"/api/v3/leaderboard/{contest}", offset=TEAMS - 1).ok["total"] == TEAMS
        took = until_readable(run)
        report.add("A ball to standings, 10M teams", took, "within 2 s", took.p99 < 2000)
        report.add("The same in a cold function, imports included", f"{run.cold.readable:.2f} s")
        if peak := run.peak_bytes:
            report.add(
                "The scoring function's peak memory", f"{peak / 1e9:.2f} GB", "within 2 GB", peak < 2e9
            )
        in_redis = service.services.redis.call("INFO", "memory")["used_memory"]
        report.add(f"Redis's memory, with {BALLS + 1} versions readable", f"{in_redis / 1e9:.2f} GB")
