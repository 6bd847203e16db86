"""The fan-out's first half: each submission gets its final verdict and its rankings, and goes in the ledger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from chalicelib.boards.board import Board, IncompleteBoard
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.ordering import Operator
from chalicelib.boards.rankings import Ranking, rankings_of_score
from chalicelib.boards.screening import Screening
from chalicelib.boards.submission import FirstSeen, ScoreBatch, Submission, Verdict
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import RedisUnavailable
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.ledger import Ledger

_SUBMISSIONS_PER_CHORE = 40


@dataclass(slots=True)
class Recorded:
    submission: Submission
    batch: ScoreBatch
    # What the ledger had under its id before this delivery.
    earlier: FirstSeen | None

    @property
    def is_redelivered(self) -> bool:
        return self.earlier is not None and self.earlier.receipt == self.submission.receipt


class Recording:
    def __init__(
        self, catalog: Catalog, screening: Screening, ledger: Ledger, chores: Chores, clock: Clock
    ) -> None:
        self._catalog = catalog
        self._screening = screening
        self._ledger = ledger
        self._chores = chores
        self._clock = clock

    def record(self, board: Board, batches: Sequence[ScoreBatch]) -> list[Recorded]:
        # Copies, because a batch that fails among others is tried again alone.
        arrived = [(replace(submission), batch) for batch in batches for submission in batch.submissions]
        earlier = self._ledger.seen(board, [submission for submission, _ in arrived])
        records = self._judged(
            board, [Recorded(*own, first) for own, first in zip(arrived, earlier, strict=True)]
        )
        self._place(board, records)

        # "Seen" comes first, so that an id which is not seen is certainly not in the ledger, nor in any rebuild.
        unseen = (record.submission for record in records if record.earlier is None)
        self._ledger.note_seen(
            board, [s for s in unseen if s.may_repeat and s.verdict is not Verdict.REFUSED]
        )
        cut_short = self._ledger.lacking(
            board, [record.submission for record in records if record.is_redelivered]
        )
        self._ledger.append(
            board, [record.submission for record in records if not record.is_redelivered] + cut_short
        )
        return records

    def _judged(self, board: Board, records: list[Recorded]) -> list[Recorded]:
        """Runs the checks that the handler could not. If they need a ranking that is being rebuilt, they wait."""
        for record in records:
            submission, earlier = record.submission, record.earlier
            if earlier and record.is_redelivered and submission.verdict is not earlier.verdict:
                submission.verdict = earlier.verdict
        unchecked = [
            record.submission for record in records if not record.batch.checked and not record.earlier
        ]
        rules = board.settings.anti_cheat
        if not unchecked or not (rules or board.settings.operator is Operator.SUM):
            return records
        unchecked.sort(key=lambda submission: submission.receipt)
        try:
            self._catalog.on(
                board, lambda current: self._screening.against_board(current, unchecked, late=True)
            )
        except RedisUnavailable:
            if rules:  # The only other check is a sum's size, and a sum has room to spare.
                raise
        except IncompleteBoard:
            if rules:
                self._put_off(
                    {record.batch.batch_id: record.batch for record in records if not record.batch.checked}
                )
                return [record for record in records if record.batch.checked]
        return records

    def _put_off(self, batches: dict[str, ScoreBatch]) -> None:
        parts = (
            replace(batch, submissions=batch.submissions[start : start + _SUBMISSIONS_PER_CHORE])
            for batch in batches.values()
            for start in range(0, len(batch.submissions), _SUBMISSIONS_PER_CHORE)
        )
        self._chores.add(Queue.SCORES, parts)

    def _place(self, board: Board, records: list[Recorded]) -> None:
        """Periods begin on whole seconds, so submissions of one second and region share their rankings."""
        written_at = self._clock.wall()
        placements: dict[object, tuple[Ranking, ...]] = {}
        for record in records:
            submission, periods = record.submission, record.batch.periods
            submission.written_at = written_at
            if submission.verdict is Verdict.REFUSED:
                continue
            accepted_at = submission.accepted_at
            achieved_at = accepted_at if submission.achieved_at is None else submission.achieved_at
            key = (submission.region, achieved_at // SECOND, accepted_at // SECOND, periods)
            if key not in placements:
                as_accepted = replace(board, settings=replace(board.settings, periods=periods))
                placements[key] = rankings_of_score(as_accepted, submission.region, achieved_at, accepted_at)
            submission.rankings = placements[key]
