"""Sets a player's standings to what the ledger says. Retractions, bans, erasure, late repeats and rebuilds use it.

It is optimistic, like Redis's WATCH: it starts a watch, reads the ledger, and writes unless the fan-out has changed
the player in between. If so, it tries again. After two tries it also locks the player for a few seconds.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from more_itertools import sliced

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

# After this long, an id's idempotency key has left Redis, and no function is still applying its score.
_IDEMPOTENCY_KEY_LIFE = 2 * HOUR
_PLAYERS_PER_WATCH = 50
_ATTEMPTS = 8
_LOCK_FREE_ATTEMPTS = 2


@dataclass
class Recomputer:
    catalog: Catalog
    ledger: Ledger
    players: PlayerStore
    writer: RankingWriter
    clock: Clock
    listener: RankingListener

    def recompute(self, board: Board, player_ids: Collection[str]) -> None:
        """Recomputes in every layout. `board` must be read from DynamoDB after the change that made this necessary."""
        for some in sliced(sorted(player_ids), _PLAYERS_PER_WATCH):
            self._recompute_some(board, some)

    def recompute_layout(
        self, board: Board, layout: Layout, player_ids: Sequence[str]
    ) -> list[PlayerHistory]:
        """Returns the histories that it used."""
        histories: dict[str, PlayerHistory] = {}
        for attempt in range(_ATTEMPTS):
            if not player_ids:
                return list(histories.values())
            watch = self.writer.watch(board, layout, player_ids if attempt >= _LOCK_FREE_ATTEMPTS else ())
            read = [self.ledger.history(board, player_id) for player_id in player_ids]
            histories |= {history.player_id: history for history in read}
            player_ids = self.store(board, layout, watch, read)
        raise Unavailable("A player's scores keep changing; try again")

    def store(
        self, board: Board, layout: Layout, watch: dict[int, int], histories: list[PlayerHistory]
    ) -> list[str]:
        """Writes histories that were read after `watch` began. Returns the players who were touched meanwhile."""
        players = self.players.consistent([history.player_id for history in histories])
        # A sealed ranking must not change in the live layout, but a rebuild must still copy it to the new one.
        frozen_until = board.sealed_until if layout == board.live else board.archived_until
        states = [self._state(board, h, players[h.player_id], frozen_until) for h in histories]
        return self.writer.replace(board, layout, watch, states)

    def _recompute_some(self, board: Board, player_ids: list[str]) -> None:
        def everywhere(current: Board) -> tuple[Board, list[PlayerHistory]]:
            histories = None
            for layout in current.layouts:
                try:
                    histories = self.recompute_layout(current, layout, player_ids)
                except IncompleteBoard:
                    self.writer.receipts.add_missed(board.name, layout)
            return current, histories or [self.ledger.history(current, player_id) for player_id in player_ids]

        # Read before recomputing, so that items are deleted only for an erasure that the recompute has seen.
        players = self.players.consistent(player_ids)
        board, histories = self.catalog.retry_if_stale(board, everywhere)
        self.listener(RankingChange(board, recomputed={h.player_id: h.rankings() for h in histories}))
        for history in histories:
            self._delete_erased(board, history, players[history.player_id])

    def _state(self, board: Board, history: PlayerHistory, player: Player, frozen_until: int) -> PlayerState:
        standings = history.standings(board.ordering, player)
        firsts, since = history.first_by_id(player), self.clock.wall() - _IDEMPOTENCY_KEY_LIFE
        recent_ids = {s.submission_id for s in history.submissions if s.may_repeat and s.written_at > since}
        decisions = {name: history.decision_on(name, player) for name in history.decisions}
        return PlayerState(
            history.player_id,
            player,
            {
                ranking: standing
                for ranking, standing in standings.items()
                if end_of(board, ranking) > frozen_until
            },
            {name: firsts[name].idempotency_record() if name in firsts else None for name in recent_ids},
            {name: bool(d and d.outcome is Outcome.RETRACTED) for name, d in decisions.items()},
        )

    def _delete_erased(self, board: Board, history: PlayerHistory, player: Player) -> None:
        """This comes last, because only these items say which rankings the player must be removed from."""
        erased = PlayerHistory(
            history.player_id,
            [submission for submission in history.submissions if submission.accepted_at <= player.erased_at],
            {name: d for name, d in history.decisions.items() if d.decided_at <= player.erased_at},
        )
        self.ledger.remove(board, erased, ids_kept=set(history.first_by_id(player)))
