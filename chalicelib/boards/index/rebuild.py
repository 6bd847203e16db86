"""Rebuilds a board's rankings from its ledger, into a new layout, while writes go on.

The new layout is registered first, so that every score is either in the ledger when the scan reaches it or
is fanned out to both layouts. The scan runs in pieces, each of which can stop and be taken up again.
Readers move over when all pieces are done.
"""

from dataclasses import dataclass, replace
from typing import Any

from chalicelib import telemetry
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.health import Integrity
from chalicelib.boards.index.models import Progress, RankingChange, RankingListener
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.index.store.progress import RebuildProgress
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.index.tasks import RebuildPiece
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard, Layout, ShardState
from chalicelib.boards.tail.service import TieredWriter
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.errors import NotFound

ITEMS_PER_STEP = 500

_PIECES_PER_SHARD = 4
_TASK_TIME = 10 * MINUTE
_REPORT_EVERY = 20 * SECOND
_SILENCE_ALLOWED = 2 * MINUTE


@dataclass
class Rebuilder:
    catalog: Catalog
    ledger: Ledger
    shards: Shards
    writer: TieredWriter
    recomputing: Recomputer
    integrity: Integrity
    progress: RebuildProgress
    queues: Queues
    clock: Clock
    listener: RankingListener

    def start(self, board: Board) -> Board:
        """Replaces the rebuild that `board` shows, if any. If another has been started since, that one stands."""
        layout = Layout.new(board.settings)
        self.shards.move(layout, board.revision, [ShardState.MISSING], ShardState.BUILDING)

        def registered(current: Board) -> dict[str, Any]:
            if current.layouts != board.layouts:
                return {}
            # Whatever took the rankings may have taken the list of queued batches too.
            return {"building": layout, "untracked_until": max(current.untracked_until, self.clock.now())}

        changed = self.catalog.change(board, registered)
        self.catalog.discard([x for x in (layout, board.building) if x and x not in changed.layouts])
        if changed.building == layout:
            self.resume(changed)
        return changed

    def resume(self, board: Board) -> None:
        """Hands out the pieces that nobody is working on, or finishes if there are none left."""
        assert board.building is not None
        layout, now = board.building, self.clock.now()
        progress = self.progress.all(layout)
        pieces = {piece: progress.get(piece, Progress()) for piece in range(self._piece_count(layout))}
        if all(piece.done for piece in pieces.values()):
            self._finish(board, layout)
            return
        idle = [piece for piece, state in pieces.items() if not state.done and state.due_by <= now]
        self.queues.send(Queue.TASKS, [RebuildPiece(board.name, board.uid, layout, piece) for piece in idle])

    def share_done(self, layout: Layout) -> float:
        return (
            sum(piece.partitions_done for piece in self.progress.all(layout).values())
            / self.ledger.partitions
        )

    def work(self, task: RebuildPiece) -> None:
        board = self.catalog.current(task.board, task.uid)
        if board is None or board.building != task.layout:
            return
        try:
            if self._scan(board, task):
                board = self.catalog.require(task.board, task.uid)
                done = [piece for piece in self.progress.all(task.layout).values() if piece.done]
                if board.building == task.layout and len(done) == self._piece_count(task.layout):
                    self._finish(board, task.layout)
        except (
            IncompleteBoard,
            NotFound,
        ):  # Redis was lost again, or the board is gone. The schedule sees to it.
            return

    def _scan(self, board: Board, task: RebuildPiece) -> bool:
        """Whether the piece is done."""
        partitions = range(task.piece, self.ledger.partitions, self._piece_count(task.layout))
        progress = self.progress.all(task.layout).get(task.piece, Progress())
        started, reported = self.clock.wall(), 0
        while progress.partitions_done < len(partitions):
            if self.clock.wall() - started > _TASK_TIME:
                self.progress.save(task.layout, task.piece, replace(progress, due_by=0))
                return False
            if self.clock.wall() - reported > _REPORT_EVERY:
                reported, due_by = self.clock.wall(), self.clock.now() + _SILENCE_ALLOWED
                self.progress.save(task.layout, task.piece, replace(progress, due_by=due_by))
            board, after = self._step(
                board, task.layout, partitions[progress.partitions_done], progress.after
            )
            progress = Progress(progress.partitions_done + (after is None), after)
        self.progress.save(task.layout, task.piece, replace(progress, done=True))
        return True

    def _step(
        self, board: Board, layout: Layout, partition: int, after: str | None
    ) -> tuple[Board, str | None]:
        def step(current: Board) -> tuple[Board, str | None]:
            if layout not in current.layouts:
                raise IncompleteBoard
            self.writer.catch_up()
            watch = self.writer.watch(current, layout)
            histories, following = self.ledger.scan(current, partition, after, ITEMS_PER_STEP)
            self.recomputing.in_layout(
                current, layout, self.recomputing.store(current, layout, watch, histories)
            )
            return current, following

        return self.catalog.on(board, step)

    def _finish(self, board: Board, layout: Layout) -> None:
        if not self.integrity.states(layout) <= {ShardState.BUILDING, ShardState.READY}:
            return
        if not self.shards.move(layout, board.revision, [ShardState.BUILDING], ShardState.READY):
            return
        changed = self.catalog.change(
            board, lambda current: {"live": layout, "building": None} if current.building == layout else {}
        )
        if changed.live == layout:
            self.catalog.discard([board.live])
            self.progress.forget(layout)
            self.listener(RankingChange(changed, rebuilt=True))
            telemetry.logger.info("Rebuilt a board", extra={"board": board.name})

    def _piece_count(self, layout: Layout) -> int:
        return min(self.ledger.partitions, _PIECES_PER_SHARD * layout.shards)
