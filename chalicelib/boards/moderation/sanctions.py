"""Banning, restoring and erasing a player, on every board.

The player's record is the tombstone, and every fan-out and rebuild reads it. What is already ranked is then
recomputed: on the first boards at once, on all by a task, and by chores in case either was cut short.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import Views
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME
from chalicelib.boards.moderation.service import AFTER_THE_REQUEST_SECONDS
from chalicelib.boards.moderation.tasks import EnforceSanctions
from chalicelib.clock import Clock
from chalicelib.errors import NotFound, Unavailable
from chalicelib.players.models import Player
from chalicelib.players.service import Players
from chalicelib.players.store import PlayerStore

_BOARDS_IN_A_REQUEST = 25
# Longer than a function runs, and than the ledger's index lags.
_LAST_PASS_SECONDS = 20 * 60


@dataclass
class Sanctions:
    """The three changes return whether the rankings show them already. If not, they soon will."""

    # `erasers` delete what other features keep of a player.
    catalog: Catalog
    directory: Players
    players: PlayerStore
    ledger: Ledger
    views: Views
    recomputing: Recomputer
    chores: Chores
    queues: Queues
    clock: Clock
    erasers: Sequence[Callable[[str], None]]

    def ban(self, player_id: str) -> bool:
        return self._impose(player_id, lambda player: replace(player, banned=True))

    def restore(self, player_id: str) -> bool:
        return self._impose(player_id, lambda player: replace(player, banned=False))

    def erase(self, player_id: str) -> bool:
        """A ban outlives erasure, or asking to be forgotten would lift it."""
        now = self.clock.now()
        return self._impose(
            player_id, lambda old: Player(None, old.banned, max(now, old.erased_at), erasing=True)
        )

    def enforce(self, task: EnforceSanctions) -> None:
        self._erase_elsewhere(task.player_id)
        self._recompute(task.player_id, self.boards_of(task.player_id, self.catalog.all()))

    def boards_of(self, player_id: str, also_look_at: Iterable[Board] = ()) -> list[tuple[str, str]]:
        """Names and uids. Redis knows of a first score that is still queued, which the ledger does not."""
        found = self.ledger.boards_of(player_id)
        for board in also_look_at:
            if board.has_scores and (board.name, board.uid) not in found:
                with suppress(IncompleteBoard, NotFound):
                    if self.catalog.on(board, lambda b: self.views(b, GLOBAL_ALLTIME).standings([player_id])):
                        found.add((board.name, board.uid))
        return sorted(found)

    def _impose(self, player_id: str, edit: Callable[[Player], Player]) -> bool:
        task = EnforceSanctions(player_id)
        for delay in (AFTER_THE_REQUEST_SECONDS, _LAST_PASS_SECONDS):
            self.chores.add(Queue.TASKS, [task], delay)
        self.directory.change(player_id, edit)
        try:
            self._erase_elsewhere(player_id)
            nearest = list(islice(self.catalog.all(), _BOARDS_IN_A_REQUEST + 1))
            boards = self.boards_of(player_id, nearest)
            self._recompute(player_id, boards[:_BOARDS_IN_A_REQUEST])
            if max(len(nearest), len(boards)) > _BOARDS_IN_A_REQUEST:
                self.queues.send(Queue.TASKS, [task])
        except Unavailable:
            return False
        return len(boards) <= _BOARDS_IN_A_REQUEST

    def _recompute(self, player_id: str, boards: list[tuple[str, str]]) -> None:
        for name, uid in boards:
            with suppress(NotFound):
                self.recomputing.recompute(self.catalog.require(name, uid), [player_id])

    def _erase_elsewhere(self, player_id: str) -> None:
        """Once for each erasure: a later pass must spare what the player has made since coming back."""
        player = self.players.get_durable([player_id])[player_id]
        if player.erasing:
            for erase in self.erasers:
                erase(player_id)
            self.directory.change(
                player_id, lambda now: replace(now, erasing=now.erased_at != player.erased_at)
            )
