"""Scores that are accepted and not yet ranked, wherever they are. A period must not close without them."""

from dataclasses import dataclass

from chalicelib.backends.queues import Queue, Queues
from chalicelib.backends.redis_losses import RedisLosses
from chalicelib.boards.ingest.deferred import DeferredScores
from chalicelib.boards.ingest.store import DELIVERY_TIME, InFlightBatches
from chalicelib.boards.ingest.waiting import WaitingScores
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.periods import NEVER
from chalicelib.clock import Clock


@dataclass
class OutstandingScores:
    in_flight: InFlightBatches
    deferred: DeferredScores
    waiting: WaitingScores
    queues: Queues
    losses: RedisLosses
    clock: Clock

    def any_accepted_before(self, board: Board, instant: int, may_wait: bool) -> bool:
        # A batch is listed in its next place before it leaves the last, and it can be deferred again.
        if self.deferred.any_accepted_before(board, instant):
            self.deferred.requeue_soon(board)
            return True
        return (
            self.in_flight.any_accepted_before(board, instant)
            or self._may_be_untracked(board, instant, may_wait)
            or self.deferred.any_accepted_before(board, instant)
            or self.waiting.any_accepted_before(board, instant)
        )

    def any_set_aside(self, board: Board) -> bool:
        """Whether some have left the queue without being ranked."""
        return self.deferred.any(board) or self.waiting.any_accepted_before(board, NEVER)

    def may_arrive_soon(self, board: Board) -> bool:
        return self._queue_is_busy() or self.deferred.requeue_soon(board)

    def _may_be_untracked(self, board: Board, instant: int, may_wait: bool) -> bool:
        """The queue may never empty, so each wait has a deadline."""
        return self._queue_is_busy() and (
            self._may_be_unlisted(board, instant, may_wait)
            or self._list_may_be_lost(board, instant, may_wait)
        )

    def _may_be_unlisted(self, board: Board, instant: int, may_wait: bool) -> bool:
        """Batches that were queued while Redis was down are not listed as in flight."""
        return board.untracked_until > board.sealed_until and (
            may_wait or self.clock.now() < min(board.untracked_until, instant) + DELIVERY_TIME
        )

    def _list_may_be_lost(self, board: Board, instant: int, may_wait: bool) -> bool:
        """Listing a batch has no receipt. Call this after reading the list, so that no failover comes between."""
        # With anti-cheat, a deferred score can be queued again long after it was accepted.
        is_expected = (
            may_wait or bool(board.settings.anti_cheat) or self.clock.now() < instant + DELIVERY_TIME
        )
        return is_expected and self.clock.wall() < self.losses.check() + DELIVERY_TIME

    def _queue_is_busy(self) -> bool:
        return self.queues.depth(Queue.SCORES).total > 0
