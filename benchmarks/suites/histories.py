"""The largest reads of the ledger, on the local stack: one player's long history, and many winners' histories.

With `BENCH_EARLIER_RELEASE` release 0.1.0 is measured too.
"""

from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.earlier_release import beside, earlier_checkout
from benchmarks.ledger.game import BOARD_PATH, Game, new_game
from benchmarks.ledger.scores import Score, new_ids, one_each
from benchmarks.report import Report, seconds

TRAIL = 20_000
WINNERS = 10_000
# Release 0.1.0 takes minutes for the full number.
EARLIER_WINNERS = 1000


@dataclass(frozen=True)
class _Call:
    reply: httpx.Response
    is_right: bool

    @property
    def seconds(self) -> float:
        return self.reply.elapsed.total_seconds()

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s" + (
            "" if self.is_right else f", not done (status {self.reply.status_code})"
        )


def run(report: Report) -> None:
    _report_trail(report)
    _report_winners(report)


def _report_trail(report: Report) -> None:
    then = {}
    if checkout := earlier_checkout():
        with new_game(checkout, operator="sum") as game:
            then = _read_and_retract(game, _send_trail(game).pop())
    with new_game(None, operator="sum") as game:
        scores = _send_trail(game)
        for when in ("just after sending", "a day later"):
            for work, call in _read_and_retract(game, scores.pop()).items():
                if not call.is_right:
                    raise RuntimeError(f"{work} is wrong {when}")
                measured = beside(str(call), str(then.pop(work)) if work in then else None)
                work = f"{work} for a player with {TRAIL:,} submissions, `sum`, {when}"
                report.add(work, measured, "1 s", call.seconds < 1)
            game.jump(days=1)


def _send_trail(game: Game) -> list[Score]:
    scores = one_each(new_ids(1) * TRAIL)
    game.send(scores)
    return scores


def _read_and_retract(game: Game, score: Score) -> dict[str, _Call]:
    player, http = score["playerId"], game.stack.http
    path = f"{BOARD_PATH}/players/{player}/submissions"
    page = http.get(path, params={"limit": 100})
    is_whole = page.is_success and (len(page.json()["submissions"]), page.json()["total"]) == (100, TRAIL)
    retraction = http.delete(f"{path}/{score['submissionId']}")
    game.totals[player] -= score["score"]
    is_retracted = retraction.is_success and game.has_totals([player], "alltime")
    return {"A page of the trail": _Call(page, is_whole), "A retraction": _Call(retraction, is_retracted)}


def _report_winners(report: Report) -> None:
    checkout = earlier_checkout()
    earlier = (
        f"{_time_closing(EARLIER_WINNERS, checkout):.1f} s for {EARLIER_WINNERS:,}" if checkout else None
    )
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
