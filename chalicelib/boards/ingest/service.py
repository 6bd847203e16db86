"""The request's part of a submission: validate the score, enqueue it, rank it all-time, and reply.

Once SQS has the score, it is safe. If a later step fails, the reply is a 202 and the fan-out ranks the score.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from more_itertools import map_reduce

from chalicelib.auth.models import Caller
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import Place
from chalicelib.boards.index.store.reader import LiveViews
from chalicelib.boards.index.store.writer import RankingWriter
from chalicelib.boards.ingest.enqueue import ScoreEnqueuer
from chalicelib.boards.ingest.models import BatchSubmitResult, ScoreRequest, SubmitResult
from chalicelib.boards.ingest.validation import AdmissionResult, ScoreAdmitter
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME
from chalicelib.boards.model.submission import Verdict
from chalicelib.clock import Clock
from chalicelib.errors import NotFound, Unavailable


@dataclass
class ScoreSubmitter:
    catalog: Catalog
    admitter: ScoreAdmitter
    enqueuer: ScoreEnqueuer
    writer: RankingWriter
    views: LiveViews
    clock: Clock

    def submit(self, caller: Caller, request: ScoreRequest, batch_id: str | None = None) -> SubmitResult:
        """A refusal is raised only after queueing, because a refused score is kept for the audit trail."""
        admitted = self._admit(caller, request.board, {0: request}, self.clock.now())
        board, before, can_rank = admitted.board, None, admitted.checked
        if can_rank and not admitted.refusals:
            try:  # Read the old rank before queueing, because the fan-out may rank the score first.
                before = self._place(board, request.player_id)
            except Unavailable:
                can_rank = False
        self.enqueuer.enqueue([admitted], batch_id)
        if admitted.refusals:
            raise admitted.refusals[0]
        if admitted.stored_before:
            return SubmitResult(board, admitted.stored_before[0], before, before)
        submission = admitted.submissions[0]
        if can_rank and submission.verdict is Verdict.COUNTED and self._rank(admitted):
            with suppress(Unavailable, NotFound):
                return SubmitResult(board, submission, before, self._place(board, request.player_id))
        return SubmitResult(board, submission)

    def submit_batch(self, caller: Caller, requests: Mapping[int, ScoreRequest]) -> BatchSubmitResult:
        """`requests` are keyed by their index in the batch, which is below 1,024."""
        result, parts, now = BatchSubmitResult(), [], self.clock.now()
        for name, own in map_reduce(requests.items(), lambda pair: pair[1].board).items():
            try:
                parts.append(self._admit(caller, name, dict(own), now))
            except NotFound as unknown_board:
                result.refusals |= {index: unknown_board for index, _ in own}
        self.enqueuer.enqueue(parts)
        for admitted in parts:
            result.refusals |= admitted.refusals
            result.held += [index for index, s in admitted.submissions.items() if s.verdict is Verdict.HELD]
            result.ranked &= self._rank(admitted)
        return result

    def _admit(
        self, caller: Caller, name: str, requests: Mapping[int, ScoreRequest], now: int
    ) -> AdmissionResult:
        return self.catalog.retry_by_name(
            name, lambda board: self.admitter.admit(board, caller, requests, now)
        )

    def _rank(self, admitted: AdmissionResult) -> bool:
        """Returns whether the all-time ranking has the scores."""
        if not admitted.checked:
            return False
        counted = [s for s in admitted.submissions.values() if s.verdict is Verdict.COUNTED]
        try:
            self.catalog.retry_if_stale(
                admitted.board, lambda board: self.writer.rank_alltime(board, counted)
            )
        except (Unavailable, NotFound):
            return False
        return True

    def _place(self, board: Board, player_id: str) -> Place | None:
        _, places = self.catalog.retry_if_stale(
            board, lambda current: self.views.open(current, GLOBAL_ALLTIME).places([player_id])
        )
        return places.get(player_id)
