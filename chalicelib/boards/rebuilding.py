"""Rebuilds a board's rankings from its ledger, into a new layout, while writes go on.

The new layout is registered first, so that every score is either in the ledger when the scan reaches it or
is fanned out to both layouts. The scan runs in pieces, each of which can stop and be taken up again.
Readers move over when all pieces are done.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from chalicelib import telemetry
from chalicelib.boards.board import Board, IncompleteBoard, Layout, ShardState
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.integrity import Integrity
from chalicelib.boards.recomputing import Recomputing
from chalicelib.boards.writes import Listener, Progress, RankingChange
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.errors import NotFound
from chalicelib.messages import Message, Queue

if TYPE_CHECKING:
    from chalicelib.stores.ledger import Ledger
    from chalicelib.stores.queues import Queues
    from chalicelib.stores.rebuild_progress import RebuildProgress
    from chalicelib.stores.shards import Shards
    from chalicelib.stores.tail.writer import TieredWriter

ITEMS_PER_STEP = 500

_PIECES_PER_SHARD = 4
_TASK_TIME = 10 * MINUTE
_REPORT_EVERY = 20 * SECOND
_SILENCE_ALLOWED = 2 * MINUTE


class RebuildPiece(Message, frozen=True, tag="rebuild-piece"):
    board: str
    uid: str
    layout: Layout
    piece: int


class Rebuilding:
    def __init__(
        self,
        catalog: Catalog,
        ledger: Ledger,
        shards: Shards,
        writer: TieredWriter,
        recomputing: Recomputing,
        integrity: Integrity,
        progress: RebuildProgress,
        queues: Queues,
        clock: Clock,
        listener: Listener,
    ) -> None:
        self._catalog = catalog
        self._ledger = ledger
        self._shards = shards
        self._writer = writer
        self._recomputing = recomputing
        self._integrity = integrity
        self._progress = progress
        self._queues = queues
        self._clock = clock
        self._listener = listener

    def start(self, board: Board) -> Board:
        """Replaces the rebuild that `board` shows, if any. If another has been started since, that one stands."""
        layout = Layout.new(board.settings)
        self._shards.move(layout, board.revision, [ShardState.MISSING], ShardState.BUILDING)

        def registered(current: Board) -> dict[str, Any]:
            if current.layouts != board.layouts:
                return {}
            # Whatever took the rankings may have taken the list of queued batches too.
            return {"building": layout, "untracked_until": max(current.untracked_until, self._clock.now())}

        changed = self._catalog.change(board, registered)
        self._catalog.discard([x for x in (layout, board.building) if x and x not in changed.layouts])
        if changed.building == layout:
            self.resume(changed)
        return changed

    def resume(self, board: Board) -> None:
        """Hands out the pieces that nobody is working on, or finishes if there are none left."""
        assert board.building is not None
        layout, now = board.building, self._clock.now()
        progress = self._progress.all(layout)
        pieces = {piece: progress.get(piece, Progress()) for piece in range(self._piece_count(layout))}
        if all(piece.done for piece in pieces.values()):
            self._finish(board, layout)
            return
        idle = [piece for piece, state in pieces.items() if not state.done and state.due_by <= now]
        self._queues.send(Queue.TASKS, [RebuildPiece(board.name, board.uid, layout, piece) for piece in idle])

    def share_done(self, layout: Layout) -> float:
        return (
            sum(piece.partitions_done for piece in self._progress.all(layout).values())
            / self._ledger.partitions
        )

    def work(self, task: RebuildPiece) -> None:
        board = self._catalog.current(task.board, task.uid)
        if board is None or board.building != task.layout:
            return
        try:
            if self._scan(board, task):
                board = self._catalog.require(task.board, task.uid)
                done = [piece for piece in self._progress.all(task.layout).values() if piece.done]
                if board.building == task.layout and len(done) == self._piece_count(task.layout):
                    self._finish(board, task.layout)
        except (
            IncompleteBoard,
            NotFound,
        ):  # Redis was lost again, or the board is gone. The schedule sees to it.
            return

    def _scan(self, board: Board, task: RebuildPiece) -> bool:
        """Whether the piece is done."""
        partitions = range(task.piece, self._ledger.partitions, self._piece_count(task.layout))
        progress = self._progress.all(task.layout).get(task.piece, Progress())
        started, reported = self._clock.wall(), 0
        while progress.partitions_done < len(partitions):
            if self._clock.wall() - started > _TASK_TIME:
                self._progress.save(task.layout, task.piece, replace(progress, due_by=0))
                return False
            if self._clock.wall() - reported > _REPORT_EVERY:
                reported, due_by = self._clock.wall(), self._clock.now() + _SILENCE_ALLOWED
                self._progress.save(task.layout, task.piece, replace(progress, due_by=due_by))
            board, after = self._step(
                board, task.layout, partitions[progress.partitions_done], progress.after
            )
            progress = Progress(progress.partitions_done + (after is None), after)
        self._progress.save(task.layout, task.piece, replace(progress, done=True))
        return True

    def _step(
        self, board: Board, layout: Layout, partition: int, after: str | None
    ) -> tuple[Board, str | None]:
        def step(current: Board) -> tuple[Board, str | None]:
            if layout not in current.layouts:
                raise IncompleteBoard
            self._writer.catch_up()
            watch = self._writer.watch(current, layout)
            histories, following = self._ledger.scan(current, partition, after, ITEMS_PER_STEP)
            self._recomputing.in_layout(
                current, layout, self._recomputing.store(current, layout, watch, histories)
            )
            return current, following

        return self._catalog.on(board, step)

    def _finish(self, board: Board, layout: Layout) -> None:
        if not self._integrity.states(layout) <= {ShardState.BUILDING, ShardState.READY}:
            return
        if not self._shards.move(layout, board.revision, [ShardState.BUILDING], ShardState.READY):
            return
        changed = self._catalog.change(
            board, lambda current: {"live": layout, "building": None} if current.building == layout else {}
        )
        if changed.live == layout:
            self._catalog.discard([board.live])
            self._progress.forget(layout)
            self._listener(RankingChange(changed, rebuilt=True))
            telemetry.logger.info("Rebuilt a board", extra={"board": board.name})

    def _piece_count(self, layout: Layout) -> int:
        return min(self._ledger.partitions, _PIECES_PER_SHARD * layout.shards)
