"""Sealing ended periods, once the scores that were accepted for them have left the queue."""

from dataclasses import dataclass
from typing import Any

from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.archive.tasks import CloseBoard
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.health import Integrity
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.ingest.store import InFlight
from chalicelib.boards.model.board import Board, IncompleteBoard, ShardState
from chalicelib.boards.model.rankings import closing_horizon, grace
from chalicelib.clock import MINUTE, Clock

# Few, because Lambda stops a chain of about 16 messages. After them the schedule starts another.
WAIT_SECONDS = (0, 1, 1, 2, 4, 8, 15, 30, 60, 120)
# A busy queue is never empty. By then SQS has delivered a message or made it a dead letter.
_UNTRACKED_DEADLINE = 35 * MINUTE


@dataclass
class PeriodSealer:
    catalog: Catalog
    integrity: Integrity
    shards: Shards
    in_flight: InFlight
    queues: Queues
    clock: Clock

    def seal(self, board: Board, task: CloseBoard) -> Board:
        """Returns the board as it then is, which is no further sealed if scores are still on their way."""
        now = self.clock.now()
        horizon = closing_horizon(board, now)
        if horizon <= board.sealed_until:
            return board
        queue_is_busy = self.queues.depth(Queue.SCORES).total > 0
        if self._awaits_scores(board, horizon + grace(board), queue_is_busy, task):
            if queue_is_busy and task.waits < len(WAIT_SECONDS):
                again = CloseBoard(task.board, task.uid, task.waits + 1)
                self.queues.send(Queue.TASKS, [again], WAIT_SECONDS[task.waits])
            return board

        def sealed(current: Board) -> dict[str, Any]:
            if current.settings != board.settings or current.sealed_until >= horizon:
                return {}
            seasons = current.seasons and current.seasons.written_down(horizon)
            return {"sealed_until": horizon, "sealed_at": now, "seasons": seasons}

        return self.catalog.change(board, sealed)

    def require_steady(self, board: Board) -> None:
        """Raises `IncompleteBoard` unless Redis holds all of the board. From now on it enforces the seal."""
        self.shards.announce(board.live, board.revision)
        if board.building or self.integrity.states(board.live) != {ShardState.READY}:
            raise IncompleteBoard

    def _awaits_scores(
        self, board: Board, accepted_before: int, queue_is_busy: bool, task: CloseBoard
    ) -> bool:
        if self.in_flight.any_accepted_before(board, accepted_before):
            return True
        if not queue_is_busy or board.untracked_until <= board.sealed_until:
            return False
        deadline = min(board.untracked_until, accepted_before) + _UNTRACKED_DEADLINE
        return task.waits < len(WAIT_SECONDS) or self.clock.now() < deadline
