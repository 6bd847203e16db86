"""Banning, restoring and erasing a player, on every board.

The player's record is the tombstone, and every fan-out and rebuild reads it. What is already ranked is then
recomputed: on the first boards at once, on all by a task, and by chores in case either was cut short.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from chalicelib.boards.board import Board, IncompleteBoard
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.moderation.reviewing import AFTER_THE_REQUEST_SECONDS
from chalicelib.boards.rankings import GLOBAL_ALLTIME
from chalicelib.boards.recomputing import Recomputing
from chalicelib.boards.views import Views
from chalicelib.clock import Clock
from chalicelib.errors import NotFound, Unavailable
from chalicelib.messages import Message, Queue
from chalicelib.players.directory import Directory
from chalicelib.players.player import Player

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.ledger import Ledger
    from chalicelib.stores.players import PlayerStore
    from chalicelib.stores.queues import Queues

_BOARDS_IN_A_REQUEST = 25
# Longer than a function runs, and than the ledger's index lags.
_LAST_PASS_SECONDS = 20 * 60


class EnforceSanctions(Message, frozen=True, tag="enforce-sanctions"):
    player_id: str


class Sanctions:
    """The three changes return whether the rankings show them already. If not, they soon will."""

    def __init__(
        self,
        catalog: Catalog,
        directory: Directory,
        players: PlayerStore,
        ledger: Ledger,
        views: Views,
        recomputing: Recomputing,
        chores: Chores,
        queues: Queues,
        clock: Clock,
        erasers: Sequence[Callable[[str], None]],
    ) -> None:
        """`erasers` delete what other features keep of a player."""
        self._catalog = catalog
        self._directory = directory
        self._players = players
        self._ledger = ledger
        self._views = views
        self._recomputing = recomputing
        self._chores = chores
        self._queues = queues
        self._clock = clock
        self._erasers = erasers

    def ban(self, player_id: str) -> bool:
        return self._impose(player_id, lambda player: replace(player, banned=True))

    def restore(self, player_id: str) -> bool:
        return self._impose(player_id, lambda player: replace(player, banned=False))

    def erase(self, player_id: str) -> bool:
        """A ban outlives erasure, or asking to be forgotten would lift it."""
        now = self._clock.now()
        return self._impose(
            player_id, lambda old: Player(None, old.banned, max(now, old.erased_at), erasing=True)
        )

    def enforce(self, task: EnforceSanctions) -> None:
        self._erase_elsewhere(task.player_id)
        self._recompute(task.player_id, self.boards_of(task.player_id, self._catalog.all()))

    def boards_of(self, player_id: str, also_look_at: Iterable[Board] = ()) -> list[tuple[str, str]]:
        """Names and uids. Redis knows of a first score that is still queued, which the ledger does not."""
        found = self._ledger.boards_of(player_id)
        for board in also_look_at:
            if board.has_scores and (board.name, board.uid) not in found:
                with suppress(IncompleteBoard, NotFound):
                    if self._catalog.on(
                        board, lambda b: self._views(b, GLOBAL_ALLTIME).standings([player_id])
                    ):
                        found.add((board.name, board.uid))
        return sorted(found)

    def _impose(self, player_id: str, edit: Callable[[Player], Player]) -> bool:
        task = EnforceSanctions(player_id)
        for delay in (AFTER_THE_REQUEST_SECONDS, _LAST_PASS_SECONDS):
            self._chores.add(Queue.TASKS, [task], delay)
        self._directory.change(player_id, edit)
        try:
            self._erase_elsewhere(player_id)
            nearest = list(islice(self._catalog.all(), _BOARDS_IN_A_REQUEST + 1))
            boards = self.boards_of(player_id, nearest)
            self._recompute(player_id, boards[:_BOARDS_IN_A_REQUEST])
            if max(len(nearest), len(boards)) > _BOARDS_IN_A_REQUEST:
                self._queues.send(Queue.TASKS, [task])
        except Unavailable:
            return False
        return len(boards) <= _BOARDS_IN_A_REQUEST

    def _recompute(self, player_id: str, boards: list[tuple[str, str]]) -> None:
        for name, uid in boards:
            with suppress(NotFound):
                self._recomputing.recompute(self._catalog.require(name, uid), [player_id])

    def _erase_elsewhere(self, player_id: str) -> None:
        """Once for each erasure: a later pass must spare what the player has made since coming back."""
        player = self._players.get_durable([player_id])[player_id]
        if player.erasing:
            for erase in self._erasers:
                erase(player_id)
            self._directory.change(
                player_id, lambda now: replace(now, erasing=now.erased_at != player.erased_at)
            )
