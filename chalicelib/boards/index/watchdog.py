"""Each minute: finds the boards that Redis has lost, wholly or in part, and sees their rebuilds through."""

from contextlib import suppress
from dataclasses import dataclass

from chalicelib import telemetry
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.health import Integrity
from chalicelib.boards.index.rebuild import Rebuilder
from chalicelib.boards.model.board import Board, ShardState, StaleBoard


@dataclass
class Watchdog:
    catalog: Catalog
    integrity: Integrity
    rebuilding: Rebuilder

    def patrol(self) -> None:
        boards = list(self.catalog.all())
        states = self.integrity.states_of_all([layout for board in boards for layout in board.layouts])
        for board in boards:
            with suppress(StaleBoard):  # Deleted meanwhile.
                self._tend(board, states[board.building or board.live])

    def follow_settings(self, board: Board) -> Board:
        """Starts at once the rebuild that a new `shards` or `hotLimit` calls for."""
        if (board.building or board.live).follows(board.settings):
            return board
        return self.rebuilding.start(board)

    def _tend(self, board: Board, states: set[ShardState]) -> None:
        sound = {ShardState.READY, ShardState.BUILDING} if board.building else {ShardState.READY}
        if not states <= sound:
            telemetry.logger.warning("Redis has lost part of a board", extra={"board": board.name})
            telemetry.count("Repairs")
            self.rebuilding.start(board)
        elif self.follow_settings(board) is board and board.building:
            self.rebuilding.resume(board)
