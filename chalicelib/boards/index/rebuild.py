"""Rebuilds a board's rankings from its checkpoint and what followed, into a new layout, while writes go on.

The new layout is registered first. So every score is either in the ledger when the scan reaches it, or is fanned
out to both layouts. The scan runs as several tasks in parallel, called pieces. Readers switch when all are done.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chalicelib import telemetry
from chalicelib.backends.tasks.models import AFTER_ANY_FUNCTION, AFTER_REQUEST, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange, RankingListener
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.index.store.progress import RebuildProgress
from chalicelib.boards.index.store.shards import INTACT, Shards
from chalicelib.boards.index.tasks import RebuildPiece
from chalicelib.boards.ledger.models import PlayerHistory
from chalicelib.boards.ledger.ranges import POSITIONS, Range
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.ledger.tasks import DeleteSeenIds
from chalicelib.boards.model.board import Board, Conversion, IncompleteBoard, Layout, ShardState
from chalicelib.boards.tasks import CheckBoard, ConvertLedger, DropLayout
from chalicelib.errors import NotFound

ROWS_PER_PIECE = 20_000
_PIECES_PER_SHARD = 4
_MOST_PIECES = 128


@dataclass
class Rebuilder:
    catalog: Catalog
    ledger: Ledger
    shards: Shards
    recomputer: Recomputer
    progress: RebuildProgress
    tasks: Tasks
    listener: RankingListener

    def start(self, board: Board, layout: Layout | None = None) -> Board:
        """Starts a rebuild in place of `board.building`. Does nothing if another has started since `board` was read.

        The new layout follows the board's settings, unless one is given.
        """
        self.tasks.run_later(CheckBoard(board.name), AFTER_REQUEST)
        if board.building:
            self._drop_once_replaced(board, board.building)
        layout = layout or Layout.new(board.settings)
        self.shards.set_state(layout, board.revision, [ShardState.MISSING], ShardState.BUILDING)
        changed = self.catalog.begin_rebuild(board, layout)
        if changed.building == layout:
            self.resume(changed)
        return changed

    def repair(self, board: Board) -> None:
        """Like `start`, but does not try again a shape that did not fit."""
        self.start(board, board.live.renewed() if board.rebuild_abandoned_at else None)

    def follow_settings(self, board: Board) -> Board:
        """Starts a rebuild for new settings, or cancels the one under way if they were set back."""
        if not board.needs_new_layout:
            return board
        if board.live.matches(board.settings) and self.shards.is_readable(board.live):
            return self.stop(board)
        return self.start(board)

    def stop(self, board: Board, abandoned_at: int = 0) -> Board:
        """Ends any rebuild and frees its copy. Does nothing if the layouts have changed since `board` was read."""
        layout = board.building

        def stopped(current: Board) -> dict[str, Any]:
            if current.layouts != board.layouts:
                return {}
            return {"building": None, "rebuild_abandoned_at": abandoned_at or current.rebuild_abandoned_at}

        # The live layout may be damaged, and then still needs a rebuild.
        self.tasks.run_later(CheckBoard(board.name), 0, AFTER_REQUEST)
        if layout:
            self._drop_once_replaced(board, layout)
            if layout.hot_limit and not board.live.hot_limit:
                self.tasks.run_later(DeleteSeenIds(board.name, board.uid), AFTER_ANY_FUNCTION)
        changed = self.catalog.change(board, stopped)
        if layout and layout not in changed.layouts:
            self.catalog.discard([layout])
            self.listener(RankingChange(changed, rebuilt=True))  # A period may be waiting to close.
        return changed

    def resume(self, board: Board) -> None:
        """Makes sure that each unfinished piece has a task, or finishes the rebuild if there is none."""
        layout = board.building
        assert layout is not None
        if board.conversion is Conversion.PENDING:  # It checks the board again when it has moved the items.
            self.tasks.ensure(ConvertLedger(board.name, board.uid, final=False))
        elif (remaining := self.progress.remaining(layout)) is None:
            wanted = 1 + self.ledger.rows(board, summarised=True) // ROWS_PER_PIECE
            self.progress.plan(layout, min(wanted, _PIECES_PER_SHARD * layout.shards, _MOST_PIECES))
            self.resume(board)
        elif remaining:
            self.tasks.ensure(*(RebuildPiece(board.name, board.uid, layout, piece) for piece in remaining))
        else:
            self._finish(board)

    def share_done(self, layout: Layout) -> float:
        remaining = self.progress.remaining(layout)
        return (
            0
            if remaining is None
            else 1 - sum(stop - start for start, stop in remaining.values()) / POSITIONS
        )

    def rebuild_piece(self, task: RebuildPiece) -> Steps:
        # If Redis is lost again, `CheckBoard` starts another rebuild.
        with suppress(IncompleteBoard, NotFound):
            while (board := self.catalog.consistent(task.board, task.uid)).building == task.layout:
                players = (self.progress.remaining(task.layout) or {}).get(task.piece)
                if players is None or board.conversion is Conversion.PENDING:
                    self.resume(board)
                    return
                self.progress.save(task.layout, task.piece, self._load_page(board, task.layout, players))
                yield task

    def drop_layout(self, task: DropLayout) -> None:
        board = None if task.board is None else self.catalog.find(task.board)
        if board is None or task.layout not in board.layouts:
            self.shards.drop(task.layout)
            self.progress.delete(task.layout)

    def _drop_once_replaced(self, board: Board, layout: Layout) -> None:
        """Call before replacing a layout, in case the function dies before it has discarded it."""
        self.tasks.run_later(DropLayout(board.name, layout), AFTER_REQUEST, AFTER_ANY_FUNCTION)

    def _load_page(self, board: Board, layout: Layout, players: Range) -> int:
        """Returns the position after the page."""

        def read(current: Board) -> tuple[list[PlayerHistory], int]:
            # A board that is getting a tail needs an item for each id, and a checkpoint has only their hashes.
            needs_ids = bool(layout.hot_limit and not current.live.hot_limit)
            histories, following = self.ledger.scan(current, players, summarised=not needs_ids)
            if needs_ids:
                players_by_id = self.recomputer.players.sanctions([h.player_id for h in histories])
                firsts = (s for h in histories for s in h.first_by_id(players_by_id[h.player_id]).values())
                self.ledger.stores.seen.add(current, firsts)
            return histories, following

        def load(current: Board) -> int:
            if layout not in current.layouts:
                raise IncompleteBoard
            return self.recomputer.recompute_page(current, layout, lambda: read(current))

        return self.catalog.retry_if_stale(board, load)

    def _finish(self, board: Board) -> None:
        layout = board.building
        assert layout is not None
        if not self.shards.states(layout) <= INTACT:
            return
        if not self.shards.set_state(layout, board.revision, [ShardState.BUILDING], ShardState.READY):
            return

        def switched(current: Board) -> dict[str, Any]:
            return (
                {"live": layout, "building": None, "catching_up": False} if current.building == layout else {}
            )

        self._drop_once_replaced(board, board.live)
        if board.live.hot_limit and not layout.hot_limit:
            self.tasks.run_later(DeleteSeenIds(board.name, board.uid), AFTER_ANY_FUNCTION)
        changed = self.catalog.change(board, switched)
        if changed.live == layout:
            self.catalog.discard([board.live])
            self.progress.delete(layout)
            self.listener(RankingChange(changed, rebuilt=True))
            telemetry.logger.info("Rebuilt a board", extra={"board": board.name})
