"""How quickly oversized, deeply nested and huge-exponent input is refused."""

import resource

import app
from benchmarks.report import Report, seconds
from benchmarks.stage import stage
from tests.support.hostile import HOSTILE_BODIES
from tests.support.service import lambda_context

ROUTES = (
    ("POST", "/api/v1/leaderboard/scores"),
    ("POST", "/api/v1/leaderboard/scores/batch"),
    ("PUT", "/api/v1/boards/game"),
    ("PUT", "/api/v1/players/a/friends"),
    ("PUT", "/api/v3/rulesets/mine"),
    ("POST", "/api/v3/matches/match/events"),
    ("POST", "/api/v3/contests/contest/teams"),
)
REPEATS = 10


def run(report: Report) -> None:
    with stage() as on:
        on.service.put("/api/v3/matches/match", {"ruleSet": "points", "players": [{"playerId": "a"}]})
        on.service.put("/api/v3/contests/contest", {"matchIds": ["match"]})
        events = {
            f"{name}, {method} {path}": on.service.event(method, path, body)
            for name, (body, _) in HOSTILE_BODIES.items()
            for method, path in ROUTES
        }

        def refuse(event: dict[str, object]) -> None:
            assert app.app(event, lambda_context())["statusCode"] in (400, 413)

        for event in events.values():
            refuse(event)
        before = _peak_megabytes()
        medians = {
            name: sorted(seconds(lambda e=event: refuse(e)) for _ in range(REPEATS))[REPEATS // 2] * 1000
            for name, event in events.items()
        }
        slowest, growth = max(medians, key=medians.__getitem__), _peak_megabytes() - before
        measured = (
            f"{medians[slowest]:.0f} ms ({slowest}); peak memory grew {growth:.0f} MB in {REPEATS} rounds"
        )
        report.add(
            f"Slowest of {len(events)} hostile requests", measured, "under 50 ms", medians[slowest] < 50
        )


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
