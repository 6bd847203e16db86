"""A score's way through a request: check it, journal it to SQS, rank it all-time, reply.

Once the journal has it, it is safe. Whatever fails after that only makes the reply a 202.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from chalicelib import telemetry
from chalicelib.auth.models import Caller
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import Place, Views
from chalicelib.boards.index.store.writer import RankingWriter
from chalicelib.boards.ingest.models import (
    BatchSubmitResult,
    ScoreBatch,
    ScoreRequest,
    SubmitResult,
)
from chalicelib.boards.ingest.store import InFlight
from chalicelib.boards.ingest.validation import Admission, Admitted
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME
from chalicelib.boards.model.submission import Submission, Verdict
from chalicelib.clock import Clock
from chalicelib.errors import NotFound, RedisUnavailable, Unavailable

# With a submission's other fields at their longest and every character escaped, still inside an SQS message.
_METADATA_PER_MESSAGE = 60_000
_SUBMISSIONS_PER_MESSAGE = 500


@dataclass
class ScoreSubmitter:
    catalog: Catalog
    admission: Admission
    queues: Queues
    in_flight: InFlight
    writer: RankingWriter
    views: Views
    clock: Clock

    def submit(self, caller: Caller, claim: ScoreRequest) -> SubmitResult:
        admitted = self._admit(caller, claim.board, {0: claim}, self.clock.now())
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
            return SubmitResult(admitted.board, admitted.stored_before[0], before, before)
        submission = admitted.submissions[0]
        if can_rank and submission.verdict is Verdict.COUNTED and self._rank(admitted):
            with suppress(Unavailable, NotFound):
                return SubmitResult(
                    admitted.board, submission, before, self._place(admitted.board, claim.player_id)
                )
        return SubmitResult(admitted.board, submission)

    def submit_batch(self, caller: Caller, claims: Mapping[int, ScoreRequest]) -> BatchSubmitResult:
        """`claims` are keyed by their place in the request, which is below 1,024."""
        by_board: dict[str, dict[int, ScoreRequest]] = defaultdict(dict)
        for place, claim in claims.items():
            by_board[claim.board][place] = claim
        outcome, parts, now = BatchSubmitResult(), [], self.clock.now()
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

    def _admit(self, caller: Caller, name: str, claims: Mapping[int, ScoreRequest], now: int) -> Admitted:
        return self.catalog.using(name, lambda board: self.admission.admit(board, caller, claims, now))

    def _journal(self, parts: list[Admitted]) -> None:
        batches: list[ScoreBatch] = []
        for admitted in parts:
            own = list(self._in_messages(admitted))
            batches += own
            if own and (admitted.board.settings.periods or admitted.board.settings.ends_at):
                try:
                    self.in_flight.add(own)
                except RedisUnavailable:
                    self.catalog.note_untracked(admitted.board)
        try:
            self.queues.send(Queue.SCORES, batches)
        except Unavailable:
            with suppress(RedisUnavailable):
                self.in_flight.remove(batches)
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
            batch_id = f"{self.clock.wall()}-{secrets.token_hex(6)}"
            yield ScoreBatch(batch_id, board.name, board.uid, board.settings.periods, group, admitted.checked)

    def _rank(self, admitted: Admitted) -> bool:
        counted = [s for s in admitted.submissions.values() if s.verdict is Verdict.COUNTED]
        if not admitted.checked:
            return False
        try:
            self.catalog.on(admitted.board, lambda board: self.writer.rank_alltime(board, counted))
        except (Unavailable, NotFound):
            return False
        return True

    def _place(self, board: Board, player_id: str) -> Place | None:
        _, places = self.catalog.on(
            board, lambda current: self.views(current, GLOBAL_ALLTIME).places([player_id])
        )
        return places.get(player_id)
