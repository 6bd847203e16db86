"""The fan-out's first half: each submission gets its final verdict and its rankings, and goes in the ledger."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from chalicelib.boards.board import Board, IncompleteBoard
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.rankings import Ranking, rankings_of_score
from chalicelib.boards.screening import Screening
from chalicelib.boards.submission import GENERATED_ID_PREFIX, ScoreBatch, Submission, Verdict
from chalicelib.clock import SECOND, Clock
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.ledger import Ledger

_SUBMISSIONS_PER_CHORE = 40


class Recording:
    def __init__(
        self,
        catalog: Catalog,
        screening: Screening,
        ledger: Ledger,
        chores: Chores,
        clock: Clock,
    ) -> None:
        self._catalog = catalog
        self._screening = screening
        self._ledger = ledger
        self._chores = chores
        self._clock = clock

    def record(self, board: Board, batches: Sequence[ScoreBatch]) -> tuple[list[Submission], list[bool]]:
        """The submissions, and for each whether the ledger may have had its id before."""
        submissions = [submission for batch in batches for submission in self._judged(board, batch)]
        self._place(board, submissions)
        earlier = self._ledger.seen(board, submissions)
        pairs = list(zip(submissions, earlier, strict=True))
        new = [(s, first) for s, first in pairs if first is None or first.receipt != s.receipt]
        self._ledger.append(board, [submission for submission, _ in new])
        self._ledger.note_seen(
            board,
            [s for s, first in new if first is None and s.may_repeat and s.verdict is not Verdict.REFUSED],
        )
        # A generated id leaves no "seen" item, so one that a caller sends back has to be looked up in full.
        return submissions, [
            first is not None or (s.may_repeat and s.submission_id.startswith(GENERATED_ID_PREFIX))
            for s, first in pairs
        ]

    def _judged(self, board: Board, batch: ScoreBatch) -> list[Submission]:
        """Runs the checks that the handler could not. If they need a ranking that is being rebuilt, they wait."""
        submissions = [msgspec.structs.replace(submission) for submission in batch.submissions]
        if batch.checked or board.settings.anti_cheat is None:
            return submissions
        earlier = self._ledger.seen(board, submissions)
        unjudged = [s for s, first in zip(submissions, earlier, strict=True) if first is None]
        try:
            self._catalog.on(board, lambda current: self._screening.against_board(current, unjudged))
        except IncompleteBoard:
            starts = range(0, len(batch.submissions), _SUBMISSIONS_PER_CHORE)
            parts = [batch.submissions[start : start + _SUBMISSIONS_PER_CHORE] for start in starts]
            self._chores.add(
                Queue.SCORES, [msgspec.structs.replace(batch, submissions=part) for part in parts]
            )
            return []
        return submissions

    def _place(self, board: Board, submissions: list[Submission]) -> None:
        """Periods begin on whole seconds, so submissions of one second and region share their rankings."""
        written_at = self._clock.wall()
        placements: dict[tuple[str | None, int, int], tuple[Ranking, ...]] = {}
        for submission in submissions:
            submission.written_at = written_at
            if submission.verdict is Verdict.REFUSED:
                continue
            accepted_at = submission.accepted_at
            achieved_at = accepted_at if submission.achieved_at is None else submission.achieved_at
            key = (submission.region, achieved_at // SECOND, accepted_at // SECOND)
            if key not in placements:
                placements[key] = rankings_of_score(board, submission.region, achieved_at, accepted_at)
            submission.rankings = placements[key]
