"""From the scoring function receiving a ball to readable standings, and reading them. DynamoDB is the emulator."""

import random
from collections.abc import Callable
from statistics import median

from benchmarks.fantasy.cricket_game import ATHLETES, CricketGame, team_id
from benchmarks.fantasy.harness import Run, emulated_service, score
from benchmarks.report import Latency, Report, latency, seconds
from chalicelib.fantasy.teams.matrix import MatrixReader
from tests.support.service import Service

MILLION = 1_000_000
# Half an innings, so that totals are spread as in a real match.
BALLS_BEFORE = 60


def run(report: Report) -> None:
    with emulated_service() as service:
        _ten_thousand_teams(report, service)
        _many_contests(report, service)
        _batches(report, service)
        _a_million_teams(report, service)


def play(game: CricketGame, balls: int) -> Run:
    return score([[game.message(BALLS_BEFORE)], *([game.message()] for _ in range(balls))])


def until_readable(run: Run) -> Latency:
    return Latency.of([invocation.readable * 1000 for invocation in run.warm])


def _ten_thousand_teams(report: Report, service: Service) -> None:
    game = CricketGame(service.services, "medium")
    game.lock([game.matrix(10_000)])
    run = play(game, 300)
    took = until_readable(run)
    met = took.p50 < 10 and took.p99 < 50
    report.add("A ball to standings, 10,000 teams", took, "p50 under 10 ms, p99 under 50 ms", met)
    own = Latency.of([(call.whole - call.in_aws) * 1000 for call in run.warm])
    report.add("The same to the function's end, DynamoDB calls apart", own)


def _many_contests(report: Report, service: Service) -> None:
    """Scoring never reads a small contest's lineups, so a hundred matrices stand in for them all."""
    game = CricketGame(service.services, "many")
    contests = game.lock([game.matrix(100) for _ in range(100)] * 100, recorded=100)
    run = play(game, 7)
    took = until_readable(run)
    report.add("A ball to standings, 10,000 contests of 100 teams", took, "within 1 s", took.p99 < 1000)
    report.add("The same in a cold function, imports included", f"{run.cold.readable:.2f} s")
    first_read = Latency.of(
        [seconds(_reading(service, f"leaderboard/{contest}")) * 1000 for contest in contests]
    )
    report.add("The first read of one of them, which ranks it", first_read)


def _batches(report: Report, service: Service) -> None:
    game = CricketGame(service.services, "batches")
    singles = [[game.message()] for _ in range(100)]
    bulk = [[game.message(1000) for _ in range(10)] for _ in range(10)]
    own = [
        call.whole - call.in_aws
        for call in score([*singles, *bulk, *([game.message()] for _ in range(99))]).warm
    ]
    rate = 100_000 / sum(own[99:109])
    report.add(
        "Scoring balls in batches, with no contest, AWS calls apart",
        f"{rate:,.0f}/s",
        "100,000/s",
        rate >= 100_000,
    )
    early, late = median(own[:99]) * 1000, median(own[109:]) * 1000
    work = "One ball, AWS calls apart: early in a match, and after 100,000"
    report.add(work, f"{early:.2f} ms, {late:.2f} ms", "no growth", late < 1.25 * early)
    report.add("One ball after those, in a cold function", f"{score([[game.message()]]).cold.whole:.2f} s")


def _a_million_teams(report: Report, service: Service) -> None:
    game = CricketGame(service.services, "large")
    matrix = game.matrix(MILLION)
    (contest,) = game.lock([matrix])
    run = play(game, 20)
    took = until_readable(run)
    report.add("A ball to standings, 1M teams", took, "within 250 ms", took.p99 < 250)
    report.add("The same in a cold function, imports included", f"{run.cold.readable:.2f} s")

    affected = MatrixReader(game.fantasy.columns).count_holders(matrix, frozenset(ATHLETES[:1]))
    baseline = seconds(lambda: _one_zadd_each(service, affected))
    times = baseline * 1000 / took.p50
    work = f"Baseline: a pipelined ZADD for each of the {affected:,} teams that hold the batter"
    report.add(work, f"{baseline:.1f} s, {times:.0f}× as long", "at least 50×", times >= 50)

    chance = random.Random(1)
    reads = {
        "top 100, which a function keeps until the next ball": lambda: _reading(
            service, f"leaderboard/{contest}"
        ),
        "100 from any offset": lambda: _reading(
            service, f"leaderboard/{contest}", offset=chance.randrange(MILLION)
        ),
        "any team's rank": lambda: _reading(
            service, f"leaderboard/{contest}/rank/{team_id(chance.randrange(MILLION))}"
        ),
        "11 around any team": lambda: _reading(
            service, f"leaderboard/{contest}", limit=11, aroundTeamId=team_id(chance.randrange(MILLION))
        ),
    }
    for name, prepare in reads.items():
        took = latency(lambda prepare=prepare: prepare()(), 1000)
        met = took.p50 < 2 and took.p99 < 20
        report.add(f"Standings handler at 1M teams: {name}", took, "p50 under 2 ms, p99 under 20 ms", met)


def _reading(service: Service, path: str, **query: object) -> Callable[[], None]:
    def read() -> None:
        answer = service.get(f"/api/v3/{path}", **query)
        assert answer.status == 200, answer.text

    return read


def _one_zadd_each(service: Service, teams: int) -> None:
    chance = random.Random(1)
    for start in range(0, teams, 5000):
        numbers = range(start, min(start + 5000, teams))
        service.services.redis.call_all(
            [("ZADD", "baseline", chance.randrange(2000), team_id(n)) for n in numbers]
        )
