"""What happens to a rebuild that finds Redis full.

A half-built copy that only waited would keep Redis full, and so stop every board. So the rebuild of a board that can
be read is abandoned, and its copy freed. It starts again only when an admin asks, or it would fill Redis again.
"""

from contextlib import suppress
from dataclasses import dataclass

from chalicelib import telemetry
from chalicelib.backends.item_sets import ItemSets
from chalicelib.backends.tasks.models import Steps
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.rebuild import Rebuilder
from chalicelib.boards.index.store.shards import INTACT, Shards
from chalicelib.boards.index.tasks import RebuildPiece
from chalicelib.boards.model.board import Board, Layout, StaleBoard
from chalicelib.clock import HOUR, Clock
from chalicelib.errors import RedisFull

# A board that already follows its settings needs nothing done, so it is reported only for this long.
_REPORTED_FOR = 24 * HOUR
_LIST = "v1"


@dataclass
class RebuildAbandoner:
    catalog: Catalog
    shards: Shards
    rebuilder: Rebuilder
    # The names of boards whose rebuild may have been abandoned, so that the status need not read every board.
    listed: ItemSets
    clock: Clock

    def rebuild_piece(self, task: RebuildPiece) -> Steps:
        try:
            yield from self.rebuilder.rebuild_piece(task)
        except RedisFull:
            board = self.catalog.find(task.board, task.uid)
            if board and board.building == task.layout and not self.make_room(board):
                raise

    def make_room(self, board: Board) -> bool:
        """Call when Redis is too full for the board's repair. Returns false if that can only wait for room."""
        building = board.building
        with suppress(StaleBoard):  # The board was deleted meanwhile.
            if self.shards.is_readable(board.live):
                if not (building or board.needs_new_layout):
                    return False
                self._abandon(board)
            elif building and _may_need_more_room(building, board.live):
                self._abandon(board)  # The board is then rebuilt as it was.
            elif building and (board.needs_new_layout or not self.shards.states(building) <= INTACT):
                self.rebuilder.stop(board)  # This copy is of no use, and the next one needs its memory.
            else:
                return False
        return True

    def to_report(self) -> list[str]:
        """The names of the boards whose last rebuild was abandoned. Also clears the list of the others."""
        names = []
        for item in self.listed.all(_LIST):
            board = self.catalog.find(item.name)
            if board and self._needs_reporting(board):
                names.append(board.name)
            elif item.at + HOUR < self.clock.wall():  # A board is listed just before its record changes.
                self.listed.remove_unless_renewed(_LIST, item.name, item.at)
        return names

    def _abandon(self, board: Board) -> None:
        self.listed.put(_LIST, board.name)
        self.rebuilder.stop(board, abandoned_at=self.clock.now())
        telemetry.logger.warning("Abandoned a rebuild, because Redis is full", extra={"board": board.name})

    def _needs_reporting(self, board: Board) -> bool:
        is_recent = self.clock.now() < board.rebuild_abandoned_at + _REPORTED_FOR
        return bool(board.rebuild_abandoned_at) and (is_recent or not board.live.matches(board.settings))


def _may_need_more_room(new: Layout, old: Layout) -> bool:
    """Fewer shards put more of the board on one node."""
    if old.hot_limit and (new.hot_limit is None or new.hot_limit > old.hot_limit):
        return True
    return new.hot_limit == old.hot_limit and new.shards < old.shards
