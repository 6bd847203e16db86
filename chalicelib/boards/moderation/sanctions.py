"""Banning, restoring and erasing a player, on every board.

The player's record is the tombstone: every fan-out and rebuild reads it. Scores that are already ranked are
recomputed. The request does as much of that as is quick, and a task does all of it again.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from msgspec.structs import replace

from chalicelib.backends.tasks.models import AFTER_ANY_FUNCTION, AFTER_REQUEST, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.index.store.reader import LiveViews
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME
from chalicelib.boards.moderation.tasks import EnforceSanctions
from chalicelib.errors import NotFound, Unavailable
from chalicelib.players.service import Players

_BOARDS_IN_A_REQUEST = 25

# Deletes what another feature keeps of a player. One with much to delete is a generator that yields between steps.
Eraser = Callable[[str], Iterator[None] | None]


@dataclass
class Sanctions:
    """`ban`, `restore` and `erase` return whether all is done already. If not, a task finishes it."""

    catalog: Catalog
    players: Players
    ledger: Ledger
    views: LiveViews
    recomputer: Recomputer
    tasks: Tasks
    erasers: Sequence[Eraser]

    def ban(self, player_id: str) -> bool:
        return self._impose(player_id, lambda: self.players.change(player_id, partial(replace, banned=True)))

    def restore(self, player_id: str) -> bool:
        return self._impose(player_id, lambda: self.players.change(player_id, partial(replace, banned=False)))

    def erase(self, player_id: str) -> bool:
        return self._impose(player_id, lambda: self.players.mark_erased(player_id))

    def enforce(self, task: EnforceSanctions) -> Steps:
        yield from self._erase_elsewhere(task)
        in_ledger = self.ledger.boards_of(task.player_id)
        for name, uid in sorted(in_ledger):
            if name >= task.after and task.after_other is None:
                self._recompute(task.player_id, name, uid)
                yield replace(task, after=name)
        for board in self.catalog.all(task.after_other):
            if (board.name, board.uid) not in in_ledger and self._is_ranked(task.player_id, board):
                self._recompute(task.player_id, board.name, board.uid)
            yield replace(task, after_other=board.name)

    def _impose(self, player_id: str, change_player: Callable[[], object]) -> bool:
        task = EnforceSanctions(player_id)
        # The second run outlasts the lag of the ledger's index by player.
        self.tasks.run_later(task, AFTER_REQUEST, AFTER_ANY_FUNCTION)
        change_player()
        try:
            erased = self.tasks.run_inline(task, self._erase_elsewhere(task))
            first_boards = list(islice(self.catalog.all(), _BOARDS_IN_A_REQUEST + 1))
            boards = self.ledger.boards_of(player_id)
            boards |= {
                (b.name, b.uid)
                for b in first_boards
                if (b.name, b.uid) not in boards and self._is_ranked(player_id, b)
            }
            for name, uid in sorted(boards)[:_BOARDS_IN_A_REQUEST]:
                self._recompute(player_id, name, uid)
            if max(len(first_boards), len(boards)) > _BOARDS_IN_A_REQUEST:
                self.tasks.run_soon(task)
        except Unavailable:
            return False
        return erased and len(boards) <= _BOARDS_IN_A_REQUEST

    def _is_ranked(self, player_id: str, board: Board) -> bool:
        """Redis knows of a first score that is still queued, which the ledger does not."""
        with suppress(IncompleteBoard, NotFound):
            return board.has_scores and self.catalog.retry_if_stale(
                board, lambda current: bool(self.views.open(current, GLOBAL_ALLTIME).standings([player_id]))
            )
        return False

    def _recompute(self, player_id: str, name: str, uid: str) -> None:
        with suppress(NotFound):
            self.recomputer.recompute(self.catalog.consistent(name, uid), [player_id])

    def _erase_elsewhere(self, task: EnforceSanctions) -> Steps:
        """Once for each erasure, because a later run must keep what the player has made since coming back."""
        player = self.players.store.consistent([task.player_id])[task.player_id]
        if player.erasing:
            for erase in self.erasers:
                yield from (task for _ in erase(task.player_id) or ())
            self.players.change(
                task.player_id, lambda now: replace(now, erasing=now.erased_at != player.erased_at)
            )
