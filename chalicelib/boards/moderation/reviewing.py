"""Decisions on single submissions: approving or rejecting a held one, and retracting any."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chalicelib.access.callers import Caller
from chalicelib.boards.board import Board
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.moderation.trail import TrailEntry, trail_of
from chalicelib.boards.player_history import Decision, Outcome
from chalicelib.boards.recomputing import Recomputing
from chalicelib.boards.submission import Submission, Verdict, fingerprint_in
from chalicelib.clock import Clock
from chalicelib.errors import Conflict, NotFound, Unavailable, quoted
from chalicelib.messages import Message, Queue

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.ledger import Ledger
    from chalicelib.stores.players import PlayerStore
    from chalicelib.stores.ranking_writer import RankingWriter

# Past the end of the request that leaves the chore.
AFTER_THE_REQUEST_SECONDS = 30


class RecomputePlayer(Message, frozen=True, tag="recompute-player"):
    board: str
    uid: str
    player_id: str


class Reviewing:
    def __init__(
        self,
        catalog: Catalog,
        ledger: Ledger,
        players: PlayerStore,
        writer: RankingWriter,
        recomputing: Recomputing,
        chores: Chores,
        clock: Clock,
    ) -> None:
        self._catalog = catalog
        self._ledger = ledger
        self._players = players
        self._writer = writer
        self._recomputing = recomputing
        self._chores = chores
        self._clock = clock

    def trail(self, board: Board, player_id: str) -> list[TrailEntry]:
        return trail_of(
            self._ledger.history(board, player_id), self._players.get_many([player_id])[player_id]
        )

    def decide(
        self,
        caller: Caller,
        board: Board,
        player_id: str,
        submission_id: str,
        outcome: Outcome,
        reason: str | None,
    ) -> bool:
        """Whether the rankings show it already. If not, they will: the decision is stored."""
        decision = Decision(player_id, submission_id, outcome, self._clock.now(), caller.key_id, reason)
        # Asked before the ledger is read, or a submission could slip from the one to the other unseen.
        may_be_queued = outcome is Outcome.RETRACTED and self._may_be_queued(board, decision)
        history, player = (
            self._ledger.history(board, player_id),
            self._players.get_durable([player_id])[player_id],
        )
        first, earlier = history.firsts(player).get(submission_id), history.decision_on(submission_id, player)
        if first is None and earlier is None and not may_be_queued:
            message = f"Player {quoted(player_id)} has no submission {quoted(submission_id)} on this board"
            raise NotFound(message, field="submissionId")
        conflict = _conflict(outcome, first, earlier)
        task = RecomputePlayer(board.name, board.uid, player_id)
        if conflict is None and (earlier is None or earlier.outcome is not outcome):
            self._chores.add(Queue.TASKS, [task], AFTER_THE_REQUEST_SECONDS)
            if not self._ledger.decide(board, decision, replacing=history.decisions.get(submission_id)):
                conflict = "Another decision on this submission was made at the same moment"
        self._ledger.release(board, [s for s in history.submissions if s.submission_id == submission_id])
        if conflict:
            raise Conflict(conflict, field="submissionId")
        try:
            self.recompute(task)
        except Unavailable:
            return False
        return True

    def recompute(self, task: RecomputePlayer) -> None:
        if board := self._catalog.current(task.board, task.uid):
            self._recomputing.recompute(board, [task.player_id])

    def _may_be_queued(self, board: Board, decision: Decision) -> bool:
        """A score can be retracted before the ledger has it. Where nothing can tell, it is taken to exist."""
        if fingerprint_in(decision.submission_id):
            return True
        probe = Submission(decision.player_id, decision.submission_id, (), 0, fingerprint=b"any")
        try:
            return self._catalog.on(board, lambda current: self._writer.recall(current, [probe])) != [None]
        except Unavailable:
            return True


def _conflict(outcome: Outcome, first: Submission | None, earlier: Decision | None) -> str | None:
    if outcome is Outcome.RETRACTED or (earlier and earlier.outcome is outcome):
        return None
    if earlier:
        return f"The submission has been {earlier.outcome} already"
    return None if first and first.verdict is Verdict.HELD else "The submission is not held for review"
