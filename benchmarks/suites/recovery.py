"""Replay after a failover, and the rebuild of an emptied Redis, on the local stack.

The boards use `sum`, UUIDs and four rankings. With `BENCH_EARLIER_RELEASE` release 0.1.0 is measured too, on boards
that it can rebuild in a minute.
"""

import os
from pathlib import Path

from more_itertools import sliced

from benchmarks.earlier_release import beside, earlier_checkout
from benchmarks.ledger.failover import FULLNESS, LOST, PERIODS, Recovery, lose_writes
from benchmarks.ledger.game import Game, new_game
from benchmarks.ledger.scores import BATCH, new_ids, one_each
from benchmarks.report import Report, seconds
from chalicelib.clock import HOUR

LARGE_BOARD = int(os.environ.get("BENCH_PLAYERS", "1000000"))
SMALL_BOARD = 10_000
REBUILT_PLAYERS = LARGE_BOARD // 10
EARLIER_SCORES = 10_000
TARGET_SECONDS = 2
TARGET_RATE = 20_000

# Scores of this age have no idempotency records, and can be in a checkpoint.
_OLD_HOURS = 3
_CHECKED_PLAYERS = 20_000
_SENT_AS = {"a batch": BATCH, "single scores": 1}


def run(report: Report) -> None:
    _report_replays(report)
    _report_rebuilds(report)


def _report_replays(report: Report) -> None:
    then = None
    if checkout := earlier_checkout():
        with new_game(checkout, operator="sum") as game:
            _fill(game, SMALL_BOARD, 1)
            then = str(lose_writes(game, BATCH))
    for players in (SMALL_BOARD, LARGE_BOARD):
        with new_game(None, operator="sum") as game:
            _fill(game, players, 1)
            for sent_as, per_request in _SENT_AS.items():
                _report_replay(report, players, sent_as, lose_writes(game, per_request), then)
                then = None
            if players == LARGE_BOARD:
                rate = _rebuild_rate(game)
                work = f"An emptied Redis rebuilt, {players:,} players, 1 score each"
                report.add(work, f"{rate:,.0f} players/s", f"{TARGET_RATE:,}/s", rate >= TARGET_RATE)


def _report_replay(report: Report, players: int, sent_as: str, recovery: Recovery, then: str | None) -> None:
    report.add(
        f"{players:,} players lose {LOST:,} writes, sent as {sent_as}, in a Redis {FULLNESS:.0%} full",
        beside(str(recovery), then),
        f"{TARGET_SECONDS} s, none refused",
        recovery.seconds is not None and recovery.seconds <= TARGET_SECONDS and not recovery.refused,
    )


def _report_rebuilds(report: Report) -> None:
    once = _rate_on_new_board(REBUILT_PLAYERS, 1)
    report.add(
        f"An emptied Redis rebuilt, {REBUILT_PLAYERS:,} players, 1 score each",
        beside(f"{once:,.0f} players/s", _earlier_rate(1)),
        f"{TARGET_RATE:,}/s",
        once >= TARGET_RATE,
    )
    often = _rate_on_new_board(REBUILT_PLAYERS, 20)
    report.add(
        "The same, 20 scores each",
        beside(f"{often:,.0f} players/s, {once / often:.2f}× as long", _earlier_rate(20)),
        "1.5× as long",
        once / often <= 1.5,
    )
    players = REBUILT_PLAYERS // 10
    report.add(
        f"{players:,} players with 20 scores each, all too recent for a checkpoint",
        f"{20 * _rate_on_new_board(players, 20, hours_old=0):,.0f} scores/s",
    )


def _earlier_rate(scores_each: int) -> str | None:
    checkout, players = earlier_checkout(), EARLIER_SCORES // scores_each
    return checkout and f"{_rate_on_new_board(players, scores_each, checkout):,.0f}/s at {players:,} players"


def _rate_on_new_board(
    players: int, scores_each: int, checkout: Path | None = None, hours_old: int = _OLD_HOURS
) -> float:
    with new_game(checkout, operator="sum") as game:
        _fill(game, players, scores_each, hours_old, ranked=False)
        return _rebuild_rate(game)


def _fill(game: Game, count: int, scores_each: int, hours_old: int = _OLD_HOURS, ranked: bool = True) -> None:
    players = new_ids(count)
    for _ in range(scores_each):
        for some in sliced(players, 100 * BATCH):
            game.fill(one_each(some), age=hours_old * HOUR, ranked=ranked)
    game.jump(minutes=10)
    game.jump(hours=hours_old, minutes=10)


def _rebuild_rate(game: Game) -> float:
    """Players a second, from the schedule that notices until no work is left."""
    game.redis.flushall(asynchronous=False)
    took = seconds(lambda: game.jump(minutes=10))
    checked = list(game.totals)[:: 1 + len(game.totals) // _CHECKED_PLAYERS]
    if not all(game.has_totals(checked, period) for period in PERIODS):
        raise RuntimeError("The rebuilt board differs from what was sent")
    return len(game.totals) / took
