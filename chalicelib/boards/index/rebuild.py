"""Rebuilds a board's rankings from its ledger, into a new layout, while writes go on.

The new layout is registered first. So every score is either in the ledger when the scan reaches it, or is fanned
out to both layouts. The scan runs as several tasks in parallel, called pieces. Readers switch when all are done.
"""

from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.backends.tasks.models import AFTER_REQUEST, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange, RankingListener
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.index.store.progress import Progress, RebuildProgress
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.index.tasks import RebuildPiece
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard, Layout, ShardState
from chalicelib.boards.tasks import CheckBoard, DropLayout
from chalicelib.errors import NotFound

ITEMS_PER_STEP = 500
_PIECES_PER_SHARD = 4


@dataclass
class Rebuilder:
    catalog: Catalog
    ledger: Ledger
    shards: Shards
    recomputer: Recomputer
    progress: RebuildProgress
    tasks: Tasks
    listener: RankingListener

    def start(self, board: Board) -> Board:
        """Starts a rebuild in place of `board.building`. Does nothing if another has started since `board` was read."""
        self.tasks.run_later(CheckBoard(board.name), AFTER_REQUEST)
        layout = Layout.new(board.settings)
        self.shards.set_state(layout, board.revision, [ShardState.MISSING], ShardState.BUILDING)
        changed = self.catalog.begin_rebuild(board, layout)
        if changed.building == layout:
            in_use, pieces = self.ledger.partitions_in_use(changed), self._pieces(layout)
            empty = {
                n: Progress(len(own), done=True) for n, own in enumerate(pieces) if in_use.isdisjoint(own)
            }
            self.progress.save_all(layout, empty)
            self.tasks.ensure(*self._unfinished(changed) or [RebuildPiece(board.name, board.uid, layout, 0)])
        return changed

    def resume(self, board: Board) -> None:
        """Makes sure that each unfinished piece has a task, or finishes the rebuild if there is none."""
        if unfinished := self._unfinished(board):
            self.tasks.ensure(*unfinished)
        else:
            self._finish(board)

    def share_done(self, layout: Layout) -> float:
        done = sum(piece.partitions_done for piece in self.progress.all(layout).values())
        return done / len(self.ledger.partitions)

    def rebuild_piece(self, task: RebuildPiece) -> Steps:
        # If Redis is lost again, `CheckBoard` starts another rebuild.
        with suppress(IncompleteBoard, NotFound):
            board = self.catalog.consistent(task.board, task.uid)
            if board.building == task.layout:
                yield from self._scan(board, task)
                board = self.catalog.consistent(task.board, task.uid)
            if board.building == task.layout and not self._unfinished(board):
                self._finish(board)

    def drop_layout(self, task: DropLayout) -> None:
        board = None if task.board is None else self.catalog.find(task.board)
        if board is None or task.layout not in board.layouts:
            self.shards.drop(task.layout)
            self.progress.delete(task.layout)

    def _scan(self, board: Board, task: RebuildPiece) -> Steps:
        layout, partitions = task.layout, self._pieces(task.layout)[task.piece]
        in_use = self.ledger.partitions_in_use(board)
        first = self.progress.all(layout).get(task.piece, Progress()).partitions_done
        for done, partition in enumerate(partitions[first:], first):
            if partition not in in_use:
                continue
            after = task.after if done == task.partitions_done else None
            while True:
                board, after = self._load_page(board, layout, partition, after)
                if after is None:
                    break
                yield replace(task, partitions_done=done, after=after)
            self.progress.save(layout, task.piece, Progress(done + 1))
            yield replace(task, partitions_done=done + 1, after=None)
        self.progress.save(layout, task.piece, Progress(len(partitions), done=True))

    def _load_page(
        self, board: Board, layout: Layout, partition: int, after: str | None
    ) -> tuple[Board, str | None]:
        """Returns the latest board, and where the partition's next page starts."""

        def load(current: Board) -> tuple[Board, str | None]:
            if layout not in current.layouts:
                raise IncompleteBoard
            watch = self.recomputer.writer.watch(current, layout, bulk=True)
            histories, following = self.ledger.scan(current, partition, after, ITEMS_PER_STEP)
            changed_meanwhile = self.recomputer.store(current, layout, watch, histories)
            self.recomputer.recompute_layout(current, layout, changed_meanwhile)
            return current, following

        return self.catalog.retry_if_stale(board, load)

    def _finish(self, board: Board) -> None:
        layout = board.building
        assert layout is not None
        if not self.shards.states(layout) <= {ShardState.BUILDING, ShardState.READY}:
            return
        if not self.shards.set_state(layout, board.revision, [ShardState.BUILDING], ShardState.READY):
            return
        changed = self.catalog.change(
            board, lambda current: {"live": layout, "building": None} if current.building == layout else {}
        )
        if changed.live == layout:
            self.catalog.discard([board.live])
            self.progress.delete(layout)
            self.listener(RankingChange(changed, rebuilt=True))
            telemetry.logger.info("Rebuilt a board", extra={"board": board.name})

    def _unfinished(self, board: Board) -> list[RebuildPiece]:
        layout = board.building
        assert layout is not None
        done = {piece for piece, progress in self.progress.all(layout).items() if progress.done}
        pieces = range(len(self._pieces(layout)))
        return [RebuildPiece(board.name, board.uid, layout, piece) for piece in pieces if piece not in done]

    def _pieces(self, layout: Layout) -> list[range]:
        """The ledger partitions of each piece."""
        count = min(len(self.ledger.partitions), _PIECES_PER_SHARD * layout.shards)
        return [self.ledger.partitions[piece::count] for piece in range(count)]
