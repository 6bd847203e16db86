"""The largest reads of the ledger, on the local stack: one player's long history, and many winners' histories.

With `BENCH_EARLIER_RELEASE` release 0.1.0 is measured too.
"""

from pathlib import Path

from benchmarks.earlier_release import beside, earlier_checkout
from benchmarks.ledger.game import BOARD_PATH, Game, new_game
from benchmarks.ledger.scores import Score, new_ids, one_each
from benchmarks.report import Report, seconds

TRAIL = 20_000
WINNERS = 10_000
# Release 0.1.0 takes minutes for the full number.
EARLIER_WINNERS = 1000


def run(report: Report) -> None:
    _report_trail(report)
    _report_winners(report)


def _report_trail(report: Report) -> None:
    checkout = earlier_checkout()
    then = _time_trail(checkout) if checkout else {}
    for work, took in _time_trail().items():
        earlier = f"{then[work]:.2f} s" if then else None
        work = f"A player with {TRAIL:,} submissions, `sum`: {work}"
        report.add(work, beside(f"{took:.2f} s", earlier), "1 s", took < 1)


def _time_trail(checkout: Path | None = None) -> dict[str, float]:
    with new_game(checkout, operator="sum") as game:
        scores = one_each(new_ids(1) * TRAIL)
        game.send(scores)
        times = _read_and_retract(game, scores.pop(), "just after they were sent")
        game.jump(days=1)
        return times | _read_and_retract(game, scores.pop(), "a day later")


def _read_and_retract(game: Game, score: Score, when: str) -> dict[str, float]:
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
