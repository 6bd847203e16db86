"""Noticing that Redis has lost part of a board, and starting the rebuild.

Each minute, write receipts show whether the writes of that minute are still there. The heartbeat shows whether
anything older is gone, and only then is every board checked.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from more_itertools import chunked

from chalicelib import telemetry
from chalicelib.backends.heartbeat import Heartbeat
from chalicelib.backends.tasks.models import RetryLater, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import Tail
from chalicelib.boards.index.rebuild import Rebuilder
from chalicelib.boards.index.store.receipts import WriteReceipts
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.index.tasks import CheckAllBoards
from chalicelib.boards.model.board import Board, ShardState, StaleBoard
from chalicelib.boards.tasks import CheckBoard
from chalicelib.players.service import Players

_BOARDS_PER_STEP = 100


@dataclass
class HealthCheck:
    heartbeat: Heartbeat
    receipts: WriteReceipts
    shards: Shards
    players: Players
    tasks: Tasks

    def check(self) -> None:
        # List the receipts first. The heartbeat is then newer than their writes, and detects a later loss of them.
        receipts = self.receipts.pending()
        with self.heartbeat.advance() as lost_slots:
            if lost_slots:
                self.tasks.run_later(CheckAllBoards())
                self.players.store.mark_incomplete(lost_slots)
        lost = self.shards.confirm_receipts(receipts)
        for board in {r.board for r in receipts if r.generation in lost or r.has_tail}:
            self.tasks.run_later(CheckAllBoards() if board is None else CheckBoard(board))
        self.receipts.delete(receipts)


@dataclass
class BoardChecker:
    catalog: Catalog
    shards: Shards
    rebuilder: Rebuilder
    tail: Callable[[], Tail]
    tasks: Tasks

    def check(self, task: CheckBoard) -> None:
        board = self.catalog.find(task.board)
        if board is None:
            return
        with suppress(StaleBoard):  # The board was deleted meanwhile.
            self._repair(board)
            board = self.catalog.find(task.board) or board
            evicting = [
                self.tail().evict_backlog(board, layout) for layout in board.layouts if layout.hot_limit
            ]
            if board.building or any(evicting):
                raise RetryLater

    def check_all(self, task: CheckAllBoards) -> Steps:
        for boards in chunked(self.catalog.all(task.after), _BOARDS_PER_STEP):
            states = self.shards.states_of_idle([board.live for board in boards])
            self.tasks.run_soon(*(CheckBoard(b.name) for b in boards if _needs_check(b, states[b.live])))
            yield CheckAllBoards(after=boards[-1].name)

    def _repair(self, board: Board) -> None:
        layout = board.building or board.live
        intact = {ShardState.READY, ShardState.BUILDING} if board.building else {ShardState.READY}
        if not self.shards.states(layout) <= intact:
            telemetry.logger.warning("Redis has lost part of a board", extra={"board": board.name})
            telemetry.count("Repairs")
            self.rebuilder.start(board)
        elif not layout.matches(board.settings):
            self.rebuilder.start(board)
        elif board.building:
            self.rebuilder.resume(board)


def _needs_check(board: Board, states: set[ShardState]) -> bool:
    is_plain = not board.building and not board.live.hot_limit and board.live.matches(board.settings)
    return states != {ShardState.READY} or not is_plain
