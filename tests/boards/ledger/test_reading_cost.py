"""What a read of the ledger costs in calls. The times are in benchmarks/."""

import struct
import threading

from chalicelib.boards.ledger.ranges import EVERYONE, Selection
from chalicelib.boards.ledger.store.keys import DeletedBoard
from chalicelib.boards.ledger.store.runs import Run, RunFiles
from tests.support.calls import counting_calls
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import pass_hours
from tests.support.past import NEXT_MORNING, reward_rule, winners

BOARD = DeletedBoard("game", "uid")


class EmptyFiles:
    """A bucket in which every file says that it has 7 rows, and has no blocks."""

    def __init__(self, together=1):
        self.keys = []
        self._barrier = threading.Barrier(together, timeout=30)

    def get(self, key, start=0, stop=None):
        self.keys.append(key)
        self._barrier.wait()
        return struct.pack(">BQQ100I", 1, 7, 0, *[0] * 100)[start:stop]


def large_run(name):
    return Run.planned(name, EVERYONE, 2_560_000_000, 0, 0)


def test_a_players_runs_are_read_at_the_same_time():
    bucket, runs = EmptyFiles(together=16), [large_run(str(number)) for number in range(16)]
    assert list(RunFiles(bucket).submissions(BOARD, runs, Selection.of_players(["A"]))) == []
    assert len(set(bucket.keys)) == 16


def test_a_large_run_is_measured_by_some_of_its_files():
    bucket, run = EmptyFiles(), large_run("run")
    assert (RunFiles(bucket).measured(BOARD, run).rows, len(bucket.keys)) == (7 * run.files, 256)


def test_a_long_history_costs_no_more_calls_than_a_short_one(service, redis_server):
    board, costs = Leaderboard(service, operator="sum", periods=[]), []
    for player, count in (("short", 2), ("long", 1000)):
        board.batch([{"playerId": player, "score": 1, "submissionId": f"s{n}"} for n in range(count)])
    service.drain()
    pass_hours(service, 1)
    for player in ("short", "long"):
        with counting_calls(service, redis_server) as calls:
            assert service.get(f"{board.path}/players/{player}/submissions", limit=1).status == 200
            assert board.retract(player, "s0").status == 200
        costs.append((calls["Query"], calls["GetObject"], calls["BatchWriteItem"]))
    assert costs[0] == costs[1]
    assert board.top() == [(1, "long", 999), (2, "short", 1)]


def test_tied_winners_are_checked_together(service, redis_server):
    board = Leaderboard(service, periods=["daily"], ties="shared", rewards=[reward_rule([1, 1])])
    board.batch([{"playerId": f"p{n}", "score": 5} for n in range(90)])
    service.drain()
    pass_hours(service, 1)
    with counting_calls(service, redis_server) as calls:
        service.move_clock(NEXT_MORNING)
    assert len(winners(board)) == 90
    assert (calls["GetObject"] < 10, calls["Query"] < 90) == (True, True), calls
