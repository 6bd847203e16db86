"""The fan-out's first half: each submission gets its final verdict and its rankings, and goes in the ledger."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange, RankingListener
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.index.store.receipts import WriteReceipts
from chalicelib.boards.index.store.writer import RankingWriter
from chalicelib.boards.ingest.anti_cheat import AntiCheatChecks
from chalicelib.boards.ingest.models import ScoreBatch
from chalicelib.boards.ingest.store import InFlight
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, IncompleteBoard, Layout
from chalicelib.boards.model.rankings import Ranking, rankings_of_score
from chalicelib.boards.model.sort_key import Operator
from chalicelib.boards.model.submission import IdempotencyRecord, Submission, Verdict
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import NotFound, RedisUnavailable, Unavailable
from chalicelib.players.store import PlayerStore

_SUBMISSIONS_PER_CHORE = 40


@dataclass(slots=True)
class Recorded:
    submission: Submission
    batch: ScoreBatch
    # What the ledger had under its id before this delivery.
    earlier: IdempotencyRecord | None

    @property
    def is_redelivered(self) -> bool:
        return self.earlier is not None and self.earlier.receipt == self.submission.receipt


@dataclass
class Recording:
    catalog: Catalog
    screening: AntiCheatChecks
    ledger: Ledger
    chores: Chores
    clock: Clock

    def record(self, board: Board, batches: Sequence[ScoreBatch]) -> list[Recorded]:
        # Copies, because a batch that fails among others is tried again alone.
        arrived = [(replace(submission), batch) for batch in batches for submission in batch.submissions]
        earlier = self.ledger.seen(board, [submission for submission, _ in arrived])
        records = self._judged(
            board, [Recorded(*own, first) for own, first in zip(arrived, earlier, strict=True)]
        )
        self._place(board, records)

        # "Seen" comes first, so that an id which is not seen is certainly not in the ledger, nor in any rebuild.
        unseen = (record.submission for record in records if record.earlier is None)
        self.ledger.note_seen(board, [s for s in unseen if s.may_repeat and s.verdict is not Verdict.REFUSED])
        cut_short = self.ledger.lacking(
            board, [record.submission for record in records if record.is_redelivered]
        )
        self.ledger.append(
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
            self.catalog.on(
                board, lambda current: self.screening.against_board(current, unchecked, late=True)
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
        self.chores.add(Queue.SCORES, parts)

    def _place(self, board: Board, records: list[Recorded]) -> None:
        """Periods begin on whole seconds, so submissions of one second and region share their rankings."""
        written_at = self.clock.wall()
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


# Together longer than a recompute may hold a player.
_LOCK_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0, 2.0)


@dataclass
class FanOut:
    catalog: Catalog
    recording: Recording
    players: PlayerStore
    writer: RankingWriter
    witnesses: WriteReceipts
    recomputing: Recomputer
    in_flight: InFlight
    listener: RankingListener

    def process(self, batches: Sequence[ScoreBatch]) -> None:
        by_board = defaultdict(list)
        for batch in batches:
            by_board[batch.board, batch.uid].append(batch)
        for (name, uid), own in by_board.items():
            try:
                self._process_board(name, uid, own)
            except NotFound:
                telemetry.logger.info("Dropped scores of a deleted board", extra={"board": name})
        self.in_flight.remove(batches)

    def _process_board(self, name: str, uid: str, batches: list[ScoreBatch]) -> None:
        records = self.recording.record(self.catalog.require(name, uid), batches)
        # Read after the ledger has them: a rebuild or a ban that this read misses will find them there.
        board = self.catalog.require(name, uid)
        players = self.players.get_many({record.submission.player_id for record in records})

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

        board = self.catalog.on(board, apply_everywhere)
        self.recomputing.recompute(board, doubtful)
        self.listener(RankingChange(board, plain))
        telemetry.count("EventsProcessed", len(records), type="score")

    def _apply(
        self, board: Board, layout: Layout, submissions: list[Submission], known: set[int]
    ) -> set[str]:
        """Returns the players who need recomputing."""
        doubtful: set[str] = set()
        for pause in _LOCK_PAUSES:
            try:
                applied = self.writer.fan_out(board, layout, submissions, known)
            except IncompleteBoard:
                self.witnesses.add_missed(layout)
                return set()
            self.witnesses.add(layout, applied.writes)
            doubtful.update(submissions[position].player_id for position in applied.to_recompute)
            if not applied.locked:
                return doubtful
            submissions = [submissions[position] for position in applied.locked]
            known = {index for index, position in enumerate(applied.locked) if position in known}
            time.sleep(pause)
        raise Unavailable("A player is being recomputed; try again")
