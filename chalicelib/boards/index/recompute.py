"""The one repair: set a player's standings to what the ledger says. Retractions, bans, erasure, late repeats
and rebuilds all come down to it.

It is optimistic. It starts a watch, reads the ledger, and writes unless the fan-out has touched the player
in between; then it tries again, in the end holding the fan-out off for a moment.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import PlayerState, RankingChange, RankingListener
from chalicelib.boards.index.store.writer import RankingWriter
from chalicelib.boards.ledger.models import Outcome, PlayerHistory
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard, Layout
from chalicelib.boards.model.rankings import end_of
from chalicelib.clock import HOUR, Clock
from chalicelib.errors import Unavailable
from chalicelib.players.models import Player
from chalicelib.players.store import PlayerStore

# An id written to the ledger longer ago than this has no mark in Redis, and no function is still applying it.
_MARK_LIFE = 2 * HOUR
_PLAYERS_PER_WATCH = 50
_ATTEMPTS = 8
_POLITE_ATTEMPTS = 2


@dataclass
class Recomputer:
    catalog: Catalog
    ledger: Ledger
    players: PlayerStore
    writer: RankingWriter
    clock: Clock
    listener: RankingListener

    def recompute(self, board: Board, player_ids: Collection[str]) -> None:
        """In every layout. `board` must have been read from DynamoDB after the change that calls for this."""
        ordered = sorted(player_ids)
        for start in range(0, len(ordered), _PLAYERS_PER_WATCH):
            self._recompute_some(board, ordered[start : start + _PLAYERS_PER_WATCH])

    def in_layout(self, board: Board, layout: Layout, player_ids: Sequence[str]) -> list[PlayerHistory]:
        """Returns the histories that it went by."""
        histories: dict[str, PlayerHistory] = {}
        for attempt in range(_ATTEMPTS):
            if not player_ids:
                return list(histories.values())
            watch = self.writer.watch(board, layout, player_ids if attempt >= _POLITE_ATTEMPTS else ())
            read = [self.ledger.history(board, player_id) for player_id in player_ids]
            histories |= {history.player_id: history for history in read}
            player_ids = self.store(board, layout, watch, read)
        raise Unavailable("A player's scores keep changing; try again")

    def store(
        self, board: Board, layout: Layout, watch: dict[int, int], histories: list[PlayerHistory]
    ) -> list[str]:
        """Writes histories that were read after `watch` began. Returns the players who were touched meanwhile."""
        players = self.players.consistent([history.player_id for history in histories])
        # A sealed ranking holds still while it is archived, but a new layout needs it until that is done.
        frozen_until = board.sealed_until if layout == board.live else board.archived_until
        states = [self._state(board, h, players[h.player_id], frozen_until) for h in histories]
        return self.writer.replace(board, layout, watch, states)

    def _recompute_some(self, board: Board, player_ids: list[str]) -> None:
        def everywhere(current: Board) -> tuple[Board, list[PlayerHistory]]:
            histories = None
            for layout in current.layouts:
                try:
                    histories = self.in_layout(current, layout, player_ids)
                except IncompleteBoard:
                    self.writer.receipts.add_missed(board.name, layout)
            return current, histories or [self.ledger.history(current, player_id) for player_id in player_ids]

        # Read first: an erasure that comes later has not been applied above, so its items must stay for now.
        players = self.players.consistent(player_ids)
        board, histories = self.catalog.retry_if_stale(board, everywhere)
        self.listener(RankingChange(board, recomputed={h.player_id: h.rankings() for h in histories}))
        for history in histories:
            self._delete_erased(board, history, players[history.player_id])

    def _state(self, board: Board, history: PlayerHistory, player: Player, frozen_until: int) -> PlayerState:
        standings = history.standings(board.ordering, player)
        firsts, since = history.firsts(player), self.clock.wall() - _MARK_LIFE
        marked = {s.submission_id for s in history.submissions if s.may_repeat and s.written_at > since}
        decisions = {name: history.decision_on(name, player) for name in history.decisions}
        return PlayerState(
            history.player_id,
            player,
            {
                ranking: standing
                for ranking, standing in standings.items()
                if end_of(board, ranking) > frozen_until
            },
            {name: firsts[name].idempotency_record() if name in firsts else None for name in marked},
            {name: bool(d and d.outcome is Outcome.RETRACTED) for name, d in decisions.items()},
        )

    def _delete_erased(self, board: Board, history: PlayerHistory, player: Player) -> None:
        """Last of all, because these items are what says which rankings the player has to leave."""
        erased = PlayerHistory(
            history.player_id,
            [submission for submission in history.submissions if submission.accepted_at <= player.erased_at],
            {name: d for name, d in history.decisions.items() if d.decided_at <= player.erased_at},
        )
        self.ledger.remove(board, erased, ids_kept=set(history.firsts(player)))
