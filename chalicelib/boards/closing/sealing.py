"""Sealing ended periods, once the scores that were accepted for them have left the queue."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from chalicelib.boards.board import Board, IncompleteBoard, ShardState
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.closing.due import closing_horizon, grace
from chalicelib.boards.closing.messages import CloseBoard
from chalicelib.boards.integrity import Integrity
from chalicelib.clock import MINUTE, Clock
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.in_flight import InFlight
    from chalicelib.stores.queues import Queues
    from chalicelib.stores.shards import Shards

# Few, because Lambda stops a chain of about 16 messages. After them the schedule starts another.
WAIT_SECONDS = (0, 1, 1, 2, 4, 8, 15, 30, 60, 120)
# A busy queue is never empty. By then SQS has delivered a message or made it a dead letter.
_UNTRACKED_DEADLINE = 35 * MINUTE


class Sealing:
    def __init__(
        self,
        catalog: Catalog,
        integrity: Integrity,
        shards: Shards,
        in_flight: InFlight,
        queues: Queues,
        clock: Clock,
    ) -> None:
        self._catalog = catalog
        self._integrity = integrity
        self._shards = shards
        self._in_flight = in_flight
        self._queues = queues
        self._clock = clock

    def seal(self, board: Board, task: CloseBoard) -> Board:
        """Returns the board as it then is, which is no further sealed if scores are still on their way."""
        now = self._clock.now()
        horizon = closing_horizon(board, now)
        if horizon <= board.sealed_until:
            return board
        queue_is_busy = self._queues.depth(Queue.SCORES).total > 0
        if self._awaits_scores(board, horizon + grace(board), queue_is_busy, task):
            if queue_is_busy and task.waits < len(WAIT_SECONDS):
                again = CloseBoard(task.board, task.uid, task.waits + 1)
                self._queues.send(Queue.TASKS, [again], WAIT_SECONDS[task.waits])
            return board

        def sealed(current: Board) -> dict[str, Any]:
            if current.settings != board.settings or current.sealed_until >= horizon:
                return {}
            seasons = current.seasons and current.seasons.written_down(horizon)
            return {"sealed_until": horizon, "sealed_at": now, "seasons": seasons}

        return self._catalog.change(board, sealed)

    def require_steady(self, board: Board) -> None:
        """Raises `IncompleteBoard` unless Redis holds all of the board. From now on it enforces the seal."""
        self._shards.announce(board.live, board.revision)
        if board.building or self._integrity.states(board.live) != {ShardState.READY}:
            raise IncompleteBoard

    def _awaits_scores(
        self, board: Board, accepted_before: int, queue_is_busy: bool, task: CloseBoard
    ) -> bool:
        if self._in_flight.any_accepted_before(board, accepted_before):
            return True
        if not queue_is_busy or board.untracked_until <= board.sealed_until:
            return False
        deadline = min(board.untracked_until, accepted_before) + _UNTRACKED_DEADLINE
        return task.waits < len(WAIT_SECONDS) or self._clock.now() < deadline
