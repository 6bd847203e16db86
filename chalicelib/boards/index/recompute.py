"""Sets a player's standings to what the ledger says. Retractions, bans, erasure, late repeats and rebuilds use it.

It is optimistic, like Redis's WATCH: it starts a watch, reads the ledger, and writes unless the fan-out has changed
the player in between. If so, it tries again. After two tries it also locks the player for a few seconds.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache

from more_itertools import sliced

from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import PlayerState, RankingChange, RankingListener
from chalicelib.boards.index.store.writer import RankingWriter
from chalicelib.boards.ledger.models import Outcome, PlayerHistory
from chalicelib.boards.ledger.planning import IDEMPOTENCY_RECORD_LIFE
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard, Layout
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, Ranking, end_of
from chalicelib.clock import Clock
from chalicelib.errors import Unavailable
from chalicelib.players.models import Player
from chalicelib.players.store import PlayerStore

_PLAYERS_PER_WATCH = 500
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
            read = self.ledger.histories(board, player_ids)
            histories |= {history.player_id: history for history in read}
            player_ids = self.store(board, layout, watch, read)
        raise Unavailable("A player's scores keep changing; try again")

    def recompute_page(
        self, board: Board, layout: Layout, read: Callable[[], tuple[list[PlayerHistory], int]]
    ) -> int:
        """`read` scans a page of the ledger. Returns the position after it."""
        watch = self.writer.watch(board, layout, bulk=True)
        histories, following = read()
        for some in sliced(self.store(board, layout, watch, histories), _PLAYERS_PER_WATCH):
            self.recompute_layout(board, layout, some)
        return following

    def store(
        self, board: Board, layout: Layout, watch: dict[int, int], histories: list[PlayerHistory]
    ) -> list[str]:
        """Writes histories that were read after `watch` began. Returns the players who must be read again."""
        players = self.players.sanctions([history.player_id for history in histories])
        # A sealed ranking must not change in the live layout, but a rebuild must still copy it to the new one.
        frozen_until = board.sealed_until if layout == board.live else board.archived_until
        is_writable = cache(lambda ranking: end_of(board, ranking) > frozen_until)
        states, outdated, unranked = [], [], []
        for history in histories:
            player = players[history.player_id]
            if not history.summary_holds(player):
                outdated.append(history.player_id)
                continue
            standings = history.standings(board.ordering, player)
            if (history.submissions and standings[GLOBAL_ALLTIME] is None) or history.has_erased(player):
                unranked.append(history.player_id)
            states.append(
                self._state(history, player, {r: s for r, s in standings.items() if is_writable(r)})
            )
        # Before they leave Redis, which is how a ban or an erasure finds a player's other boards.
        self.ledger.stores.unranked.add(board, unranked)
        return outdated + self.writer.replace(board, layout, watch, states)

    def _recompute_some(self, board: Board, player_ids: list[str]) -> None:
        def everywhere(current: Board) -> tuple[Board, list[PlayerHistory]]:
            histories = None
            for layout in current.layouts:
                try:
                    histories = self.recompute_layout(current, layout, player_ids)
                except IncompleteBoard:
                    self.writer.receipts.add_missed(board.name, layout)
            return current, histories or self.ledger.histories(current, player_ids)

        # Read before recomputing, so that items are deleted only for an erasure that the recompute has seen.
        players = self.players.sanctions(player_ids)
        board, histories = self.catalog.retry_if_stale(board, everywhere)
        self.listener(RankingChange(board, recomputed={h.player_id: h.rankings() for h in histories}))
        # This comes last, because only the submissions say which rankings the player must be removed from.
        for history in histories:
            if players[history.player_id].erased_at:
                self.ledger.remove_erased(board, history, players[history.player_id])

    def _state(
        self, history: PlayerHistory, player: Player, standings: dict[Ranking, bytes | None]
    ) -> PlayerState:
        since = self.clock.wall() - IDEMPOTENCY_RECORD_LIFE
        recent_ids = {s.submission_id for s in history.submissions if s.written_at > since and s.may_repeat}
        firsts = history.first_by_id(player) if recent_ids else {}
        decisions = {name: history.decision_on(name, player) for name in history.decisions}
        return PlayerState(
            history.player_id,
            player,
            standings,
            {name: firsts[name].idempotency_record() if name in firsts else None for name in recent_ids},
            {name: bool(d and d.outcome is Outcome.RETRACTED) for name, d in decisions.items()},
            history.used_ids(player),
        )
