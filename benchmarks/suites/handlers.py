"""Handler latency on a ranking of a million entries, in process."""

from benchmarks.report import Latency, Report
from benchmarks.stage import TOP_SCORE, Stage, player_id, stage
from chalicelib.players.models import Player, Profile

ENTRIES = 1_000_000
RUNS = 3000
API = "/api/v1/leaderboard"


def run(report: Report) -> None:
    with stage(top_cache_seconds=0) as on:
        on.fill(on.board("one"), range(ENTRIES))
        _name_the_top(on, "one")
        for work, measured, p50 in read_latencies(on, "one", ENTRIES):
            _add(report, f"{work}, 1M entries", measured, p50)
        _add(report, "Submit, 1M entries, the SQS call apart", _submit_latency(on), 2)

        on.fill(on.board("sixteen", shards=16), range(ENTRIES))
        for work, measured, _ in read_latencies(on, "sixteen", ENTRIES):
            report.add(f"{work}, 1M entries in 16 shards", measured)
        offsets = [on.random.randrange(ENTRIES) for _ in range(300)]
        events = [
            on.service.event("GET", f"{API}/top", token=None, board="sixteen", offset=n) for n in offsets
        ]
        report.add("100 entries at a random offset, 1M entries in 16 shards", on.handler_latency(events))


def read_latencies(on: Stage, board: str, entries: int) -> list[tuple[str, Latency, int]]:
    """Each with its target for p50."""

    def measure(route: str) -> Latency:
        paths = [f"{API}/{route}".format(player_id(on.random.randrange(entries))) for _ in range(RUNS)]
        return on.handler_latency([on.service.event("GET", path, token=None, board=board) for path in paths])

    return [
        ("Rank", measure("rank/{}"), 1),
        ("Around", measure("around/{}"), 1),
        ("Top 100, uncached", measure("top"), 2),
    ]


def _name_the_top(on: Stage, board: str) -> None:
    for entry in on.service.get(f"{API}/top", board=board).ok["entries"]:
        profile = Profile(
            f"Name of {entry['playerId']}", f"https://example.com/{entry['playerId']}.png", "NZ"
        )
        on.boards.players.change(entry["playerId"], lambda _, profile=profile: Player(profile))


def _submit_latency(on: Stage) -> Latency:
    key = on.service.key("server")
    bodies = [
        {
            "board": "one",
            "playerId": player_id(on.random.randrange(ENTRIES)),
            "score": on.random.randrange(TOP_SCORE),
        }
        for _ in range(RUNS)
    ]
    # The message is still built and encoded; only the call is left out.
    on.service.services.queues.send_bodies = lambda *_: None
    return on.handler_latency([on.service.event("POST", f"{API}/scores", body, token=key) for body in bodies])


def _add(report: Report, work: str, measured: Latency, p50: int) -> None:
    report.add(
        work, measured, f"p50 under {p50} ms, p99 under 10 ms", measured.p50 < p50 and measured.p99 < 10
    )
