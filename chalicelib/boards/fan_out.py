"""A score's way from the queue: into the ledger, then into every ranking that it belongs in.

Messages come twice, late and out of order. Marks in Redis settle nearly all of that; whatever they can't
is settled by recomputing the player from the ledger.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from chalicelib import telemetry
from chalicelib.boards.board import Board, IncompleteBoard, Layout
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.recomputing import Recomputing
from chalicelib.boards.recording import Recording
from chalicelib.boards.submission import ScoreBatch, Submission, Verdict
from chalicelib.boards.writes import Listener, RankingChange
from chalicelib.errors import NotFound, Unavailable

if TYPE_CHECKING:
    from chalicelib.stores.in_flight import InFlight
    from chalicelib.stores.players import PlayerStore
    from chalicelib.stores.ranking_writer import RankingWriter
    from chalicelib.stores.witnesses import Witnesses

# Together longer than a recompute may hold a player.
_LOCK_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0, 2.0)


class FanOut:
    def __init__(
        self,
        catalog: Catalog,
        recording: Recording,
        players: PlayerStore,
        writer: RankingWriter,
        witnesses: Witnesses,
        recomputing: Recomputing,
        in_flight: InFlight,
        listener: Listener,
    ) -> None:
        self._catalog = catalog
        self._recording = recording
        self._players = players
        self._writer = writer
        self._witnesses = witnesses
        self._recomputing = recomputing
        self._in_flight = in_flight
        self._listener = listener

    def process(self, batches: Sequence[ScoreBatch]) -> None:
        by_board = defaultdict(list)
        for batch in batches:
            by_board[batch.board, batch.uid].append(batch)
        for (name, uid), own in by_board.items():
            try:
                self._process_board(name, uid, own)
            except NotFound:
                telemetry.logger.info("Dropped scores of a deleted board", extra={"board": name})
        self._in_flight.remove(batches)

    def _process_board(self, name: str, uid: str, batches: list[ScoreBatch]) -> None:
        records = self._recording.record(self._catalog.require(name, uid), batches)
        # Read after the ledger has them: a rebuild or a ban that this read misses will find them there.
        board = self._catalog.require(name, uid)
        players = self._players.get_many({record.submission.player_id for record in records})

        doubtful: set[str] = set()
        plain: list[Submission] = []
        known_positions: set[int] = set()
        for record in records:
            submission = record.submission
            player, refused = players[submission.player_id], submission.verdict is Verdict.REFUSED
            # What is refused here may have been counted by a twin delivery, which judged it a moment sooner.
            in_doubt = not record.batch.checked if refused else player.banned
            if in_doubt or submission.accepted_at <= player.erased_at:
                doubtful.add(submission.player_id)
            elif not refused:
                if record.earlier:
                    known_positions.add(len(plain))
                plain.append(submission)

        def apply_everywhere(current: Board) -> Board:
            for layout in current.layouts:
                doubtful.update(self._apply(current, layout, plain, known_positions))
            return current

        board = self._catalog.on(board, apply_everywhere)
        self._recomputing.recompute(board, doubtful)
        self._listener(RankingChange(board, plain))
        telemetry.count("EventsProcessed", len(records), type="score")

    def _apply(
        self, board: Board, layout: Layout, submissions: list[Submission], known: set[int]
    ) -> set[str]:
        """Returns the players who need recomputing."""
        doubtful: set[str] = set()
        for pause in _LOCK_PAUSES:
            try:
                applied = self._writer.fan_out(board, layout, submissions, known)
            except IncompleteBoard:
                self._witnesses.add_missed(layout)
                return set()
            self._witnesses.add(layout, applied.writes)
            doubtful.update(submissions[position].player_id for position in applied.to_recompute)
            if not applied.locked:
                return doubtful
            submissions = [submissions[position] for position in applied.locked]
            known = {index for index, position in enumerate(applied.locked) if position in known}
            time.sleep(pause)
        raise Unavailable("A player is being recomputed; try again")
