"""A score's way through a request: check it, journal it to SQS, rank it all-time, reply.

Once the journal has it, it is safe. Whatever fails after that only makes the reply a 202.
"""

from __future__ import annotations

import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chalicelib import telemetry
from chalicelib.access.callers import Caller
from chalicelib.boards.admission import Admission, Admitted
from chalicelib.boards.board import Board
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.claims import Claim
from chalicelib.boards.rankings import GLOBAL_ALLTIME
from chalicelib.boards.screening import Refusals
from chalicelib.boards.submission import ScoreBatch, Submission, Verdict
from chalicelib.boards.views import Place, Views
from chalicelib.clock import Clock
from chalicelib.errors import NotFound, RedisUnavailable, Unavailable
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.in_flight import InFlight
    from chalicelib.stores.queues import Queues
    from chalicelib.stores.ranking_writer import RankingWriter

# With a submission's other fields at their longest and every character escaped, still inside an SQS message.
_METADATA_PER_MESSAGE = 60_000
_SUBMISSIONS_PER_MESSAGE = 500


@dataclass
class BatchOutcome:
    refusals: Refusals = field(default_factory=dict)
    held: list[int] = field(default_factory=list)
    ranked: bool = True


@dataclass(frozen=True)
class Outcome:
    board: Board
    submission: Submission
    before: Place | None = None
    # `None` when the score is stored but not ranked.
    after: Place | None = None


class Submitting:
    def __init__(
        self,
        catalog: Catalog,
        admission: Admission,
        queues: Queues,
        in_flight: InFlight,
        writer: RankingWriter,
        views: Views,
        clock: Clock,
    ) -> None:
        self._catalog = catalog
        self._admission = admission
        self._queues = queues
        self._in_flight = in_flight
        self._writer = writer
        self._views = views
        self._clock = clock

    def submit(self, caller: Caller, claim: Claim) -> Outcome:
        admitted = self._admit(caller, claim.board, {0: claim}, self._clock.now())
        before, can_rank = None, admitted.checked
        if can_rank and not admitted.refusals:
            try:  # Before the journal, because the fan-out can be quicker than this function.
                before = self._place(admitted.board, claim.player_id)
            except Unavailable:
                can_rank = False
        self._journal([admitted])
        if admitted.refusals:
            raise admitted.refusals[0]
        if admitted.stored_before:
            return Outcome(admitted.board, admitted.stored_before[0], before, before)
        submission = admitted.submissions[0]
        if can_rank and submission.verdict is Verdict.COUNTED and self._rank(admitted):
            with suppress(Unavailable, NotFound):
                return Outcome(
                    admitted.board, submission, before, self._place(admitted.board, claim.player_id)
                )
        return Outcome(admitted.board, submission)

    def submit_batch(self, caller: Caller, claims: Mapping[int, Claim]) -> BatchOutcome:
        """`claims` are keyed by their place in the request, which is below 1,024."""
        by_board: dict[str, dict[int, Claim]] = defaultdict(dict)
        for place, claim in claims.items():
            by_board[claim.board][place] = claim
        outcome, parts, now = BatchOutcome(), [], self._clock.now()
        for name, own in by_board.items():
            try:
                parts.append(self._admit(caller, name, own, now))
            except NotFound as unknown_board:
                outcome.refusals |= dict.fromkeys(own, unknown_board)
        self._journal(parts)
        for admitted in parts:
            outcome.refusals |= admitted.refusals
            outcome.held += [place for place, s in admitted.submissions.items() if s.verdict is Verdict.HELD]
            outcome.ranked &= self._rank(admitted)
        return outcome

    def _admit(self, caller: Caller, name: str, claims: Mapping[int, Claim], now: int) -> Admitted:
        return self._catalog.using(name, lambda board: self._admission.admit(board, caller, claims, now))

    def _journal(self, parts: list[Admitted]) -> None:
        batches: list[ScoreBatch] = []
        for admitted in parts:
            own = list(self._in_messages(admitted))
            batches += own
            if own and (admitted.board.settings.periods or admitted.board.settings.ends_at):
                try:
                    self._in_flight.add(own)
                except RedisUnavailable:
                    self._catalog.note_untracked(admitted.board)
        try:
            self._queues.send(Queue.SCORES, batches)
        except Unavailable:
            with suppress(RedisUnavailable):
                self._in_flight.remove(batches)
            raise
        telemetry.count("Submissions", sum(len(batch.submissions) for batch in batches))

    def _in_messages(self, admitted: Admitted) -> Iterator[ScoreBatch]:
        board = admitted.board
        groups: list[list[Submission]] = []
        size = _METADATA_PER_MESSAGE
        for submission in admitted.submissions.values():
            if size >= _METADATA_PER_MESSAGE or len(groups[-1]) == _SUBMISSIONS_PER_MESSAGE:
                groups.append([])
                size = 0
            groups[-1].append(submission)
            size += len(submission.metadata or "")
        for group in groups:
            batch_id = f"{self._clock.wall()}-{secrets.token_hex(6)}"
            yield ScoreBatch(batch_id, board.name, board.uid, board.settings.periods, group, admitted.checked)

    def _rank(self, admitted: Admitted) -> bool:
        counted = [s for s in admitted.submissions.values() if s.verdict is Verdict.COUNTED]
        if not admitted.checked:
            return False
        try:
            self._catalog.on(admitted.board, lambda board: self._writer.rank_alltime(board, counted))
        except (Unavailable, NotFound):
            return False
        return True

    def _place(self, board: Board, player_id: str) -> Place | None:
        _, places = self._catalog.on(
            board, lambda current: self._views(current, GLOBAL_ALLTIME).places([player_id])
        )
        return places.get(player_id)
