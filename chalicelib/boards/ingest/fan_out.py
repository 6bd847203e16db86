"""The queue's part of a submission: append it to the ledger, then apply it to every ranking that it belongs in.

Messages can arrive twice, late and out of order. Idempotency keys in Redis catch nearly all repeats. When they
can't tell, the player is recomputed from the ledger.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange, RankingListener
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.index.store.writer import RankingWriter
from chalicelib.boards.ingest.anti_cheat import AntiCheatChecks
from chalicelib.boards.ingest.deferred import DeferredScores
from chalicelib.boards.ingest.models import ScoreBatch
from chalicelib.boards.ingest.store import InFlightBatches, is_overdue
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard, Layout
from chalicelib.boards.model.rankings import Ranking, rankings_of_score
from chalicelib.boards.model.submission import IdempotencyRecord, Submission, Verdict
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import NotFound, RedisUnavailable, Unavailable
from chalicelib.players.store import PlayerStore

# Retry delays in seconds. Their sum exceeds the recompute lock's timeout.
_LOCK_DELAYS = (0.01, 0.05, 0.2, 0.5, 1.0, 2.0)


@dataclass(slots=True)
class RecordedSubmission:
    submission: Submission
    batch: ScoreBatch
    # What the ledger had under its id before this delivery.
    earlier: IdempotencyRecord | None

    @property
    def is_redelivered(self) -> bool:
        return self.earlier is not None and self.earlier.sequence == self.submission.sequence


@dataclass
class LedgerRecorder:
    """The fan-out's first step: gives each submission its verdict and its rankings, and appends it to the ledger."""

    catalog: Catalog
    checks: AntiCheatChecks
    ledger: Ledger
    deferred: DeferredScores
    clock: Clock
    seal_if_due: Callable[[Board], None]

    def record(self, board: Board, batches: Sequence[ScoreBatch]) -> list[RecordedSubmission]:
        # A redriven dead letter is too late for its period, even if nothing has sealed that period yet.
        if any(is_overdue(batch.batch_id, self.clock.wall()) for batch in batches):
            self.seal_if_due(board)
        # Work on copies: if this group of messages fails, each is retried alone and must be unchanged.
        arrived = [(replace(submission), batch) for batch in batches for submission in batch.submissions]
        earlier = self.ledger.idempotency_records(board, [submission for submission, _ in arrived])
        records = self._check(
            board, [RecordedSubmission(*own, first) for own, first in zip(arrived, earlier, strict=True)]
        )
        self._assign_rankings(board, records)
        # Idempotency records go first, so an id without one is certainly not in the ledger or in a rebuild.
        unseen = (record.submission for record in records if record.earlier is None)
        self.ledger.put_idempotency_records(
            board, [s for s in unseen if s.may_repeat and s.verdict is not Verdict.REFUSED]
        )
        missing = self.ledger.missing(
            board, [record.submission for record in records if record.is_redelivered]
        )
        self.ledger.append(
            board, [record.submission for record in records if not record.is_redelivered] + missing
        )
        return records

    def _check(self, board: Board, records: list[RecordedSubmission]) -> list[RecordedSubmission]:
        """Runs the checks that the request could not. Defers the scores that must wait for a rebuild."""
        for record in records:
            if record.earlier and record.is_redelivered:
                record.submission.verdict = record.earlier.verdict
        unchecked = [
            record.submission for record in records if not record.batch.checked and not record.earlier
        ]
        if not unchecked or not board.settings.checks_standings:
            return records
        unchecked.sort(key=lambda submission: submission.sequence)
        try:
            self.catalog.retry_if_stale(
                board, lambda current: self.checks.against_board(current, unchecked, late=True)
            )
        except RedisUnavailable:
            # Without anti-cheat only the overflow check is skipped, and a sum has 32 spare bits.
            if board.settings.anti_cheat:
                raise
        except IncompleteBoard:
            if board.settings.anti_cheat:
                for batch in {r.batch.batch_id: r.batch for r in records if not r.batch.checked}.values():
                    self.deferred.add(batch)
                return [record for record in records if record.batch.checked]
        return records

    def _assign_rankings(self, board: Board, records: list[RecordedSubmission]) -> None:
        """Periods begin on whole seconds, so submissions of one second and region share their rankings."""
        written_at = self.clock.wall()
        shared: dict[object, tuple[Ranking, ...]] = {}
        for record in records:
            submission, periods = record.submission, record.batch.periods
            submission.written_at = written_at
            if submission.verdict is Verdict.REFUSED:
                continue
            accepted_at = submission.accepted_at
            achieved_at = accepted_at if submission.achieved_at is None else submission.achieved_at
            key = (submission.region, achieved_at // SECOND, accepted_at // SECOND, periods)
            if key not in shared:
                as_accepted = replace(board, settings=replace(board.settings, periods=periods))
                shared[key] = rankings_of_score(as_accepted, submission.region, achieved_at, accepted_at)
            submission.rankings = shared[key]


@dataclass
class FanOut:
    catalog: Catalog
    recorder: LedgerRecorder
    players: PlayerStore
    writer: RankingWriter
    recomputer: Recomputer
    in_flight: InFlightBatches
    listener: RankingListener

    def process(self, batches: Sequence[ScoreBatch]) -> None:
        """Stores the scores in the ledger, ranks them and tells the listeners. The batches are all of one board."""
        try:
            self._process(batches[0].board, batches[0].uid, batches)
        except NotFound:
            telemetry.logger.info("Dropped scores of a deleted board", extra={"board": batches[0].board})
        self.in_flight.remove(batches)

    def _process(self, name: str, uid: str, batches: Sequence[ScoreBatch]) -> None:
        records = self.recorder.record(self.catalog.consistent(name, uid), batches)
        # Read after writing the ledger. A rebuild or ban that starts after these reads finds the scores there.
        board = self.catalog.consistent(name, uid)
        players = self.players.cached({record.submission.player_id for record in records})
        to_recompute: set[str] = set()
        to_apply: list[Submission] = []
        # The positions in `to_apply` of submissions whose id the ledger had already.
        known: set[int] = set()
        for record in records:
            submission = record.submission
            player, refused = players[submission.player_id], submission.verdict is Verdict.REFUSED
            # A score that is refused here may have been counted by a duplicate message a moment ago.
            needs_recompute = (not record.batch.checked) if refused else player.banned
            if needs_recompute or submission.accepted_at <= player.erased_at:
                to_recompute.add(submission.player_id)
            elif not refused:
                if record.earlier:
                    known.add(len(to_apply))
                to_apply.append(submission)

        def apply_to_layouts(current: Board) -> Board:
            for layout in current.layouts:
                to_recompute.update(self._apply(current, layout, to_apply, known))
            return current

        board = self.catalog.retry_if_stale(board, apply_to_layouts)
        if to_recompute:
            self.recomputer.recompute(board, to_recompute)
        self.listener(RankingChange(board, to_apply))
        telemetry.count("EventsProcessed", len(records), type="score")

    def _apply(
        self, board: Board, layout: Layout, submissions: list[Submission], known: set[int]
    ) -> set[str]:
        """Returns the players who need recomputing."""
        to_recompute: set[str] = set()
        for delay in _LOCK_DELAYS:
            try:
                applied = self.writer.fan_out(board, layout, submissions, known)
            except IncompleteBoard:
                self.writer.receipts.add_missed(board.name, layout)
                return set()
            to_recompute.update(submissions[position].player_id for position in applied.to_recompute)
            if not applied.locked:
                return to_recompute
            submissions = [submissions[position] for position in applied.locked]
            known = {index for index, position in enumerate(applied.locked) if position in known}
            time.sleep(delay)
        raise Unavailable("A player is being recomputed; try again")
