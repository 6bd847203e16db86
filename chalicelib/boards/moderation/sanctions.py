"""Banning, restoring and erasing a player, on every board.

The sanction is stored in the player's record, which every fan-out and rebuild reads. Scores that are already ranked
are recomputed. The request does the part that is quick, and a task then does all of it again.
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
from chalicelib.players.models import Player
from chalicelib.players.service import Players

_BOARDS_IN_A_REQUEST = 25
_BOARDS_COUNTED = 100

# Deletes a player's data in another feature. If there can be much of it, the eraser yields between steps.
Eraser = Callable[[str], Iterator[None] | None]


@dataclass
class Sanctions:
    """`ban`, `restore` and `erase` return whether the work is finished. If not, a task finishes it."""

    catalog: Catalog
    players: Players
    ledger: Ledger
    views: LiveViews
    recomputer: Recomputer
    tasks: Tasks
    erasers: Sequence[Eraser]

    def ban(self, player_id: str) -> bool:
        return self._apply(player_id, lambda: self.players.change(player_id, partial(replace, banned=True)))

    def restore(self, player_id: str) -> bool:
        return self._apply(player_id, lambda: self.players.change(player_id, partial(replace, banned=False)))

    def erase(self, player_id: str) -> bool:
        return self._apply(player_id, lambda: self.players.mark_erased(player_id))

    def boards_left(self, player: Player, player_id: str) -> int:
        """How many boards still have scores from before the player's erasure, up to `_BOARDS_COUNTED`."""
        if not player.erased_at:
            return 0
        # The task goes through the boards in order, so those that are left come last.
        last = sorted(self.ledger.boards_of(player_id))[-_BOARDS_COUNTED:]
        boards = filter(None, (self.catalog.find(name, uid) for name, uid in last))
        histories = (self.ledger.history(board, player_id) for board in boards)
        return sum(any(s.accepted_at <= player.erased_at for s in h.submissions) for h in histories)

    def enforce(self, task: EnforceSanctions) -> Steps:
        yield from self._run_erasers(task)
        in_ledger = self.ledger.boards_of(task.player_id)
        for name, uid in sorted(in_ledger):
            if name >= task.after and task.after_other is None:
                self._recompute(task.player_id, name, uid)
                yield replace(task, after=name)
        for board in self.catalog.all(task.after_other):
            if (board.name, board.uid) not in in_ledger and self._is_ranked(task.player_id, board):
                self._recompute(task.player_id, board.name, board.uid)
            yield replace(task, after_other=board.name)

    def _apply(self, player_id: str, change_player: Callable[[], object]) -> bool:
        task = EnforceSanctions(player_id)
        # The ledger's index by player can lag, so the task runs a second time later.
        self.tasks.run_later(task, AFTER_REQUEST, AFTER_ANY_FUNCTION)
        change_player()
        try:
            erased = self.tasks.run_inline(task, self._run_erasers(task))
            first_boards = list(islice(self.catalog.all(), _BOARDS_IN_A_REQUEST + 1))
            boards = self.ledger.boards_of(player_id)
            others = (board for board in first_boards if (board.name, board.uid) not in boards)
            boards |= {(board.name, board.uid) for board in others if self._is_ranked(player_id, board)}
            for name, uid in sorted(boards)[:_BOARDS_IN_A_REQUEST]:
                self._recompute(player_id, name, uid)
            if max(len(first_boards), len(boards)) > _BOARDS_IN_A_REQUEST:
                self.tasks.run_soon(task)
        except Unavailable:
            return False
        return erased and len(boards) <= _BOARDS_IN_A_REQUEST

    def _is_ranked(self, player_id: str, board: Board) -> bool:
        """A player's first score is ranked in Redis while it is still queued, before the ledger has it."""
        with suppress(IncompleteBoard, NotFound):
            return board.has_scores and self.catalog.retry_if_stale(
                board, lambda current: bool(self.views.open(current, GLOBAL_ALLTIME).standings([player_id]))
            )
        return False

    def _recompute(self, player_id: str, name: str, uid: str) -> None:
        with suppress(NotFound):
            self.recomputer.recompute(self.catalog.consistent(name, uid), [player_id])

    def _run_erasers(self, task: EnforceSanctions) -> Steps:
        """Runs once for each erasure. A second run would delete data that the player has created since."""
        player = self.players.store.consistent([task.player_id])[task.player_id]
        if player.erasing:
            for erase in self.erasers:
                yield from (task for _ in erase(task.player_id) or ())
            self.players.change(
                task.player_id, lambda now: replace(now, erasing=now.erased_at != player.erased_at)
            )
