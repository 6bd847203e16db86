"""What the ledger costs for each score, and how long its largest reads take. All ids are UUIDv4.

Units, bytes and requests are counted, so they don't depend on the machine. With `BENCH_EARLIER_RELEASE` the earlier
release is measured too, on smaller sizes because it is slow.
"""

from collections.abc import Callable
from pathlib import Path

import msgspec
from more_itertools import sliced
from msgspec.structs import replace

from benchmarks.earlier_release import beside, earlier_checkout, run_module
from benchmarks.ledger.counting import Bill, Workload
from benchmarks.ledger.game import BOARD_PATH, Game, new_game
from benchmarks.ledger.scores import BATCH, new_ids, one_each
from benchmarks.report import Report, seconds
from benchmarks.stage import stage
from chalicelib.boards.model.submission import fingerprint_of

# Enough for eight flushes, and so for a merge.
BATCHED = 160_000
TARGET_UNITS = 0.13
TARGET_BYTES = 80
TRAIL = 20_000
WINNERS = 10_000
FILTERED_IDS = 60_000

EARLIER_BATCHED = 1000
EARLIER_SINGLES = 100
EARLIER_TRAIL = 2000
EARLIER_WINNERS = 500


def run(report: Report) -> None:
    batches = Workload(BATCHED, BATCH)
    _report_bill(report, "Batches of 1,000, 1 score a player", batches, EARLIER_BATCHED, has_target=True)
    twenty = Workload(60_000, BATCH, scores_per_player=20)
    _report_bill(report, "Batches of 1,000, 20 scores a player", twenty, EARLIER_BATCHED, has_target=True)
    wide = Workload(60_000, BATCH, requests_per_delivery=5, shards=128)
    _report_bill(report, "Batches of 1,000 in 128 shards, five to a delivery", wide)
    _report_bill(report, "Single scores, one to a delivery", Workload(180, 1), EARLIER_SINGLES)
    _report_bill(report, "Single scores, ten to a delivery", Workload(600, 1, 10), EARLIER_SINGLES)
    _report_id_filter(report)
    _report_trail(report)
    _report_winners(report)


def _report_bill(
    report: Report, work: str, workload: Workload, earlier_scores: int = 0, *, has_target: bool = False
) -> None:
    bill, checkout = _bill(workload), earlier_checkout()
    then = _bill(replace(workload, scores=earlier_scores), checkout) if checkout and earlier_scores else None

    def both(describe: Callable[[Bill], str]) -> str:
        return beside(describe(bill), then and f"{describe(then)}, over {earlier_scores:,} scores")

    def at_rest(of: Bill) -> str:
        return f"{of.dynamodb_bytes + of.s3_bytes:,.1f} B, {of.dynamodb_bytes:,.1f} B of it in DynamoDB"

    units = (f"{TARGET_UNITS}", bill.write_units <= TARGET_UNITS) if has_target else ()
    size = (f"{TARGET_BYTES} B", bill.dynamodb_bytes + bill.s3_bytes <= TARGET_BYTES) if has_target else ()
    report.add(f"{work}: write units a score", both(lambda of: f"{of.write_units:.3f}"), *units)
    report.add("The same: at rest", both(at_rest), *size)
    report.add("The same: read units", both(lambda of: f"{of.read_units:.3f}"))
    report.add(
        f"The same: S3 requests for each 1,000 of {workload.scores:,} scores",
        f"{bill.s3_puts * 1000:.2f} puts and lists, {bill.s3_gets * 1000:.2f} gets",
    )
    if has_target:
        report.add(
            "The same: CPU a score, with the emulator's",
            f"{bill.flush_cpu * 1e6:.0f} µs to flush, {bill.compaction_cpu * 1e6:.0f} µs to compact",
        )


def _bill(workload: Workload, checkout: Path | None = None) -> Bill:
    printed = run_module("benchmarks.ledger.counting", msgspec.json.encode(workload).decode(), checkout)
    return msgspec.json.decode(printed, type=Bill)


def _report_id_filter(report: Report) -> None:
    with stage() as on:
        for each in (1, 20, 500, 5000):
            board, players = on.board(f"ids-{each}", periods=[]), FILTERED_IDS // each
            for numbers in sliced(list(range(players)) * each, BATCH):
                batch = [
                    replace(submission, submission_id=name, fingerprint=fingerprint_of(name))
                    for submission, name in zip(
                        on.submissions(board, numbers), new_ids(len(numbers)), strict=True
                    )
                ]
                on.boards.writer.fan_out(board, board.live, batch, ())
            keys = on.redis.client.keys(f"*{board.live.generation}*:ids")
            size = sum(on.redis.client.memory_usage(key, samples=0) for key in keys)
            assert size, "The id filter was not found"
            report.add(
                f"The id filter in Redis, ids a player: {each:,}",
                f"{size / FILTERED_IDS:.1f} B an id, {size / players:,.0f} B a player",
            )


def _report_trail(report: Report) -> None:
    checkout = earlier_checkout()
    then = _time_trail(EARLIER_TRAIL, checkout) if checkout else {}
    for work, took in _time_trail(TRAIL).items():
        earlier = f"{then[work]:.2f} s with {EARLIER_TRAIL:,}" if then else None
        work = f"A player with {TRAIL:,} submissions, `sum`: {work}"
        report.add(work, beside(f"{took:.2f} s", earlier), "1 s", took < 1)


def _time_trail(submissions: int, checkout: Path | None = None) -> dict[str, float]:
    with new_game(checkout, operator="sum") as game:
        scores = one_each(new_ids(1) * submissions)
        game.send(scores)
        times = _read_and_retract(game, scores.pop(), "before compaction")
        game.jump(days=1)
        return times | _read_and_retract(game, scores.pop(), "after compaction")


def _read_and_retract(game: Game, score: dict, when: str) -> dict[str, float]:
    player, page = score["playerId"], {}
    path = f"{BOARD_PATH}/players/{player}/submissions"
    reading = seconds(lambda: page.update(game.call("GET", path, limit=100)))
    retracting = seconds(lambda: game.call("DELETE", f"{path}/{score['submissionId']}"))
    game.totals[player] -= score["score"]
    if len(page["submissions"]) != 100 or not game.has_totals([player], "alltime"):
        raise RuntimeError(f"The trail or the total is wrong {when}")
    return {f"a page of the trail, {when}": reading, f"a retraction, {when}": retracting}


def _report_winners(report: Report) -> None:
    checkout = earlier_checkout()
    earlier = f"{_time_closing(EARLIER_WINNERS, checkout):.1f} s for {EARLIER_WINNERS}" if checkout else None
    report.add(
        f"Closing a day with {WINNERS:,} tied winners, each checked against the ledger and rewarded",
        beside(f"{_time_closing(WINNERS):.1f} s", earlier),
    )


def _time_closing(winners: int, checkout: Path | None = None) -> float:
    rule = {"period": "daily", "type": "currency", "value": 100, "ranks": [1, 1]}
    with new_game(checkout, ties="shared", periods=["daily"], rewards=[rule]) as game:
        game.send(one_each(new_ids(winners), score=1))
        day = {"period": "daily", "periodKey": game.read("top", period="daily")["periodKey"]}
        took = seconds(lambda: game.jump(days=1))
        found, cursor = set(), {}
        for _ in range(winners):
            page = game.read("winners", limit=1000, **day, **cursor)
            found.update(winner["playerId"] for winner in page["winners"])
            if not page["nextCursor"]:
                break
            cursor = {"cursor": page["nextCursor"]}
        if found != set(game.totals):
            raise RuntimeError(f"{len(found)} of {winners} tied players won")
    return took
