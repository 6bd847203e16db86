"""How often the outlier check, at its default tolerance, holds a cheat and an honest score. Scores are generated."""

import numpy as np

from benchmarks.report import Report
from chalicelib.boards.ingest.anti_cheat import outlier_threshold
from chalicelib.boards.model.anti_cheat import OutlierRule

BOARDS = 50
PLAYERS = 10_000
LATER_SCORES = 100_000


def run(report: Report) -> None:
    rng = np.random.default_rng(1)
    shapes = {
        "normal": lambda count: rng.normal(10_000, 2_000, count),
        "exponential": lambda count: rng.exponential(10_000, count),
        "log-normal, σ 1": lambda count: rng.lognormal(9, 1, count),
        "Pareto, α 2": lambda count: 10_000 * (1 + rng.pareto(2, count)),
    }
    for name, draw in shapes.items():
        false_alarms, caught = [], {2: [], 10: []}
        for _ in range(BOARDS):
            board = np.sort(draw(PLAYERS).astype(np.int64))[::-1]
            limit = outlier_threshold(OutlierRule(), PLAYERS, lambda offset, board=board: int(board[offset]))
            false_alarms.append(np.mean(draw(LATER_SCORES) > limit))
            for factor, shares in caught.items():  # A cheat multiplies a score from the board's top tenth.
                shares.append(np.mean(factor * board[: PLAYERS // 10] > limit))
        hits = ", ".join(f"{np.mean(shares):.0%} of cheats at ×{factor}" for factor, shares in caught.items())
        report.add(
            f"Outlier check, {name} scores", f"holds {hits}, and {np.mean(false_alarms):.4%} of honest scores"
        )
