"""Replay after a failover, and the rebuild of an emptied Redis, on the local stack. The boards use `sum`, and UUIDs.

With `BENCH_EARLIER_RELEASE` the earlier release is measured too, on smaller boards because it is slow.
"""

import os
from pathlib import Path

from more_itertools import sliced

from benchmarks.earlier_release import beside, earlier_checkout
from benchmarks.ledger.failover import FULLNESS, LOST, Recovery, lose_writes
from benchmarks.ledger.game import new_game
from benchmarks.ledger.scores import BATCH, new_ids, one_each
from benchmarks.report import Report, seconds

LARGE_BOARD = int(os.environ.get("BENCH_PLAYERS", "1000000"))
SMALL_BOARD = 10_000
REBUILT_PLAYERS = LARGE_BOARD // 20
EARLIER_PLAYERS = 1000
TARGET_SECONDS = 2
TARGET_RATE = 20_000

_SENT_AS = {"a batch": BATCH, "single scores": 1}


def run(report: Report) -> None:
    checkout = earlier_checkout()
    then = _failovers(EARLIER_PLAYERS, {"a batch": BATCH}, checkout) if checkout else {}
    for players in (SMALL_BOARD, LARGE_BOARD):
        for sent_as, recovery in _failovers(players, _SENT_AS).items():
            earlier = f"at {EARLIER_PLAYERS:,} players: {then.pop(sent_as)}" if sent_as in then else None
            report.add(
                f"{players:,} players lose {LOST:,} writes, sent as {sent_as}, in a Redis {FULLNESS:.0%} full",
                beside(str(recovery), earlier),
                f"{TARGET_SECONDS} s, none refused",
                recovery.seconds is not None and recovery.seconds <= TARGET_SECONDS and not recovery.refused,
            )

    once = _rebuild_rate(REBUILT_PLAYERS, 1)
    _report_rebuild(report, 1, f"{once:,.0f} players/s", f"{TARGET_RATE:,}/s", once >= TARGET_RATE)
    often = _rebuild_rate(REBUILT_PLAYERS, 20)
    measured = f"{often:,.0f} players/s, {once / often:.2f}× as long"
    _report_rebuild(report, 20, measured, "1.5× as long", once / often <= 1.5)


def _failovers(players: int, sent_as: dict[str, int], checkout: Path | None = None) -> dict[str, Recovery]:
    with new_game(checkout, operator="sum") as game:
        for some in sliced(new_ids(players), 100 * BATCH):
            game.fill(one_each(some))
        game.jump(hours=3)
        return {name: lose_writes(game, per_request) for name, per_request in sent_as.items()}


def _report_rebuild(report: Report, each: int, measured: str, target: str, met: bool) -> None:
    earlier = None
    if checkout := earlier_checkout():
        earlier = f"{_rebuild_rate(EARLIER_PLAYERS, each, checkout):,.0f}/s, at {EARLIER_PLAYERS:,} players"
    work = f"An emptied Redis rebuilt, {REBUILT_PLAYERS:,} players, scores a player: {each}"
    report.add(work, beside(measured, earlier), target, met)


def _rebuild_rate(count: int, scores_each: int, checkout: Path | None = None) -> float:
    """Players a second, from the schedule that notices until no work is left. Then every player is checked."""
    with new_game(checkout, operator="sum") as game:
        players = new_ids(count)
        for _ in range(scores_each):
            game.fill(one_each(players), ranked=False)
        game.jump(days=1)
        game.jump(hours=3)
        game.redis.flushall(asynchronous=False)
        took = seconds(lambda: game.jump(minutes=10))
        if not all(game.has_totals(players, period) for period in ("alltime", "weekly", "monthly")):
            raise RuntimeError("The rebuilt board differs from what was sent")
    return count / took
