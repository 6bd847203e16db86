"""Friend boards, computed on each read, on a ranking of a million entries."""

from benchmarks.report import Report
from benchmarks.stage import player_id, stage

ENTRIES = 1_000_000
READERS = 5
RUNS = 600
TARGETS = {500: 3, 5000: 20}


def run(report: Report) -> None:
    with stage() as on:
        on.fill(on.board("one"), range(ENTRIES))
        for friends, target in TARGETS.items():
            readers = [player_id(number) for number in on.random.sample(range(ENTRIES), READERS)]
            for reader in readers:
                listed = [player_id(number) for number in on.random.sample(range(ENTRIES), friends)]
                assert on.service.put(f"/api/v1/players/{reader}/friends", {"friends": listed}).status == 200
            tokens = [on.service.token(reader) for reader in readers]
            events = [
                on.service.event(
                    "GET", "/api/v1/leaderboard/friends", token=tokens[run % READERS], board="one"
                )
                for run in range(RUNS)
            ]
            measured = on.handler_latency(events)
            work = f"Friend board, best 100 of {friends:,} friends, 1M entries"
            report.add(work, measured, f"p50 under {target} ms", measured.p50 < target)
