"""What the ledger and the id filter cost for each score.

Units, bytes and requests are counted, so they don't depend on the machine. With `BENCH_EARLIER_RELEASE` release 0.1.0
is counted too, over fewer scores, because it has items for each.
"""

from collections.abc import Callable
from pathlib import Path

import msgspec
from more_itertools import sliced
from msgspec.structs import replace

from benchmarks.earlier_release import beside, earlier_checkout, run_module
from benchmarks.ledger.counting import Bill, Workload
from benchmarks.ledger.scores import BATCH, new_ids, new_timed_ids
from benchmarks.report import Report
from benchmarks.stage import Stage, stage
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.submission import fingerprint_of

# Enough for eight flushes, and so for a merge.
BATCHED = 160_000
TARGET_UNITS = 0.13
TARGET_BYTES = 80
FILTERED_IDS = 60_000

EARLIER_BATCHED = 1000
EARLIER_SINGLES = 100


def run(report: Report) -> None:
    batches = Workload(BATCHED, BATCH)
    _report_bill(report, "Batches of 1,000, 1 score a player", batches, EARLIER_BATCHED, has_target=True)
    twenty = Workload(60_000, BATCH, scores_per_player=20)
    _report_bill(report, "Batches of 1,000, 20 scores a player", twenty, EARLIER_BATCHED, has_target=True)
    wide = Workload(60_000, BATCH, requests_per_delivery=5, shards=128)
    _report_bill(report, "Batches of 1,000 in 128 shards, five to a delivery", wide)
    alone = replace(wide, requests_per_delivery=1)
    _report_bill(report, "Batches of 1,000 in 128 shards, one to a delivery", alone)
    halves = replace(alone, scores_per_request=BATCH // 2)
    _report_bill(report, "Batches of 500 in 128 shards, one to a delivery", halves)
    _report_bill(report, "Batches of 1,000 without `submissionId`", Workload(60_000, BATCH, with_ids=False))
    _report_bill(report, "Batches of 100, one to a delivery", Workload(12_000, 100))
    _report_bill(report, "Single scores, one to a delivery", Workload(180, 1), EARLIER_SINGLES)
    _report_bill(report, "Single scores, ten to a delivery", Workload(600, 1, 10), EARLIER_SINGLES)
    _report_id_filter(report)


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
        now = on.service.clock.now() // 1000
        for kind, ids in (
            ("UUIDv4", new_ids(FILTERED_IDS)),
            ("UUIDv7", new_timed_ids(range(now - FILTERED_IDS, now))),
        ):
            for each in (1, 20, 250, 500, 5000):
                size = _filter_bytes(on, on.board(f"{kind.lower()}-{each}", periods=[]), ids, each)
                report.add(
                    f"The id filter in Redis, {kind} ids a player: {each:,}",
                    f"{size / len(ids):.1f} B an id, {size * each / len(ids):,.0f} B a player",
                )


def _filter_bytes(on: Stage, board: Board, ids: list[str], each: int) -> int:
    players = list(range(len(ids) // each)) * each
    for numbers, names in zip(sliced(players, BATCH), sliced(ids, BATCH), strict=True):
        batch = [
            replace(submission, submission_id=name, fingerprint=fingerprint_of(name))
            for submission, name in zip(on.submissions(board, numbers), names, strict=True)
        ]
        # Only a rare false match may be left for a recompute, or the filter would lack ids.
        assert len(on.boards.writer.fan_out(board, board.live, batch, ()).to_recompute) <= 2
    (key,) = on.redis.client.keys(f"*{board.live.generation}*:ids")
    return int(on.redis.client.memory_usage(key, samples=0))
