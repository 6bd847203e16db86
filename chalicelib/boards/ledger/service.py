"""Appending to a board's ledger, and reading players' histories from it.

Submissions move from format 1 to segments, and from segments to runs. Each is copied before it is deleted, and a read
looks in that same order. So a read may find a submission twice, which does no harm, but never misses one.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cachetools import LRUCache
from msgspec.structs import replace

from chalicelib.backends.s3 import ObjectMissing
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.ledger.models import PlayerHistory, histories_from
from chalicelib.boards.ledger.planning import SHORTEST_ERASURE_WAIT
from chalicelib.boards.ledger.ranges import Range, Selection
from chalicelib.boards.ledger.store.all import LedgerStores
from chalicelib.boards.ledger.store.format1 import Items
from chalicelib.boards.ledger.store.segments import LogPartition, SegmentId, by_partition
from chalicelib.boards.ledger.tasks import CompactLedger, FlushLog, SweepLedger
from chalicelib.boards.model.board import Board, Conversion
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, is_sealed
from chalicelib.boards.model.submission import Submission, Verdict
from chalicelib.clock import MINUTE, Clock, next_multiple
from chalicelib.errors import Unavailable
from chalicelib.players.models import Player

# A log partition is flushed this often, and sooner if one function has appended `FLUSH_AFTER_ROWS` to it.
FLUSH_EVERY = 5 * MINUTE
FLUSH_AFTER_ROWS = 20_000
# Reading a segment costs about as much as this many more rows.
ROWS_PER_SEGMENT = 40
ROWS_PER_PAGE = 10_000

_READ_ATTEMPTS = 3


@dataclass
class _Appended:
    """What this process has appended to a log partition since it last asked for a flush."""

    flush_at: int = 0
    rows: int = 0


class Ledger:
    def __init__(self, stores: LedgerStores, tasks: Tasks, clock: Clock) -> None:
        self.stores = stores
        self._tasks = tasks
        self._clock = clock
        self._appended: LRUCache[tuple[str, LogPartition], _Appended] = LRUCache(50_000)

    def append(self, board: Board, submissions: Sequence[Submission]) -> list[SegmentId]:
        uncounted = [submission for submission in submissions if submission.verdict is not Verdict.COUNTED]
        unranked = submissions if is_sealed(board, GLOBAL_ALLTIME) else uncounted
        self.stores.unranked.add(board, {submission.player_id for submission in unranked})
        segments = self._append_to_log(board, submissions)
        self._list_for_review(board, [s for s in uncounted if s.verdict is Verdict.HELD])
        return segments

    def history(self, board: Board, player_id: str) -> PlayerHistory:
        return self.histories(board, [player_id])[0]

    def histories(self, board: Board, player_ids: Sequence[str]) -> list[PlayerHistory]:
        """In the order given. Many players cost far less in one call than in one each."""
        if not player_ids:
            return []
        pending = board.conversion is Conversion.PENDING
        old = self.stores.format1.of_players(board, player_ids) if pending else None
        found = self._read(board, Selection.of_players(player_ids), old)
        return [found.get(player_id) or PlayerHistory(player_id) for player_id in player_ids]

    def by_digests(self, board: Board, digests: Collection[bytes]) -> dict[str, PlayerHistory]:
        """By player, the histories that are not empty. Items of format 1 are left out."""
        return self._read(board, Selection.of_digests(digests)) if digests else {}

    def scan(
        self, board: Board, players: Range, *, summarised: bool = False
    ) -> tuple[list[PlayerHistory], int]:
        """The histories at the start of the range, and the position after them. Items of format 1 are left out.

        With `summarised`, the checkpoint stands in for the submissions that it includes.
        """
        page = players.first_page(self.rows(board, summarised=summarised), ROWS_PER_PAGE)
        return list(self._read(board, Selection.of_range(page), summarised=summarised).values()), page.stop

    def rows(self, board: Board, *, summarised: bool) -> int:
        """About how many rows a scan reads. Segments are not counted."""
        manifest = self.stores.manifests.get(board)
        return (
            sum(run.rows for run in manifest.stored if not run.checkpointed) if summarised else manifest.rows
        )

    def remove_erased(self, board: Board, history: PlayerHistory, player: Player) -> None:
        """Deletes the player's items from before their erasure, and has compaction remove their submissions."""
        stores, now = self.stores, self._clock.now()
        if board.conversion is Conversion.PENDING:
            self.move(board, stores.format1.of_players(board, [history.player_id]))
        erased = [
            submission for submission in history.submissions if submission.accepted_at <= player.erased_at
        ]
        stores.held.remove(board, erased)
        if board.has_seen_ids:
            kept = history.first_by_id(player)
            stores.seen.remove(board, [s for s in erased if s.submission_id not in kept])
        stores.decisions.delete(
            board, [d for d in history.decisions.values() if d.decided_at <= player.erased_at]
        )
        if erased:
            self._tasks.run_at(CompactLedger(board.name, board.uid), now + SHORTEST_ERASURE_WAIT)
            stores.erasures.record(board, history.player_id, player.erased_at, now)

    def move(self, board: Board, items: Items) -> None:
        """Moves items of format 1 into the log."""
        for decision in items.decisions:
            self.stores.decisions.put(board, decision, replacing=None)
        self._append_to_log(board, items.submissions)
        self.stores.format1.delete(items)

    def _list_for_review(self, board: Board, held: Sequence[Submission]) -> None:
        """A retry or a redelivery can come after the decision. Decisions are read last, so none is missed."""
        if held:
            self.stores.held.add(board, held)
            decisions = self.stores.decisions.read(board, Selection.of_players({s.player_id for s in held}))
            decided = {(decision.player_id, decision.submission_id) for decision in decisions}
            self.stores.held.remove(board, [s for s in held if (s.player_id, s.submission_id) in decided])

    def _append_to_log(self, board: Board, submissions: Sequence[Submission]) -> list[SegmentId]:
        now, parts = self._clock.now(), by_partition(submissions, board.settings.log_partitions_in_use)
        for partition in parts:
            self._prepare(board, partition, now)
        segments = self.stores.segments.put(board, parts, now)
        for partition in parts:
            own = self._prepare(board, partition, self._clock.now())  # A slow write can miss the first flush.
            own.rows += len(parts[partition]) + ROWS_PER_SEGMENT
            if own.rows >= FLUSH_AFTER_ROWS:
                own.rows = 0
                self._tasks.run_soon(FlushLog(board.name, board.uid, partition))
        return segments

    def _prepare(self, board: Board, partition: LogPartition, now: int) -> _Appended:
        """Makes sure that readers look in the partition, and that a flush will follow."""
        appended = self._appended.get((board.uid, partition))
        if appended is None:
            if partition.of > 1:
                self.stores.manifests.change(
                    board, lambda old: replace(old, log_partitions=max(old.log_partitions, partition.of))
                )
            appended = self._appended[board.uid, partition] = _Appended()
        # At least a minute from now, so that the write is done before the flush.
        flush_at = next_multiple(now + MINUTE, FLUSH_EVERY)
        if appended.flush_at != flush_at:
            self._tasks.run_at(FlushLog(board.name, board.uid, partition), flush_at)
            appended.flush_at = flush_at
        return appended

    def _read(
        self, board: Board, players: Selection, old: Items | None = None, *, summarised: bool = False
    ) -> dict[str, PlayerHistory]:
        stores, partitions = self.stores, board.settings.log_partitions_in_use
        for _ in range(_READ_ATTEMPTS):
            in_log = stores.segments.read(board, players, partitions)
            manifest = stores.manifests.get(board)
            if manifest.log_partitions > partitions:
                partitions = manifest.log_partitions
                continue
            checkpoint, runs = (
                (manifest.checkpoint, manifest.after_checkpoint) if summarised else (None, manifest.runs)
            )
            with suppress(ObjectMissing):  # A run was replaced and deleted after the manifest was read.
                return histories_from(
                    [
                        *(old.submissions if old else ()),
                        *stores.runs.submissions(board, runs, players),
                        *in_log,
                    ],
                    [*(old.decisions if old else ()), *stores.decisions.read(board, players)],
                    stores.runs.summaries(board, checkpoint, players) if checkpoint else (),
                )
        self._tasks.ensure(SweepLedger(board.name, board.uid))  # It repairs the manifest of a restored table.
        raise Unavailable("A part of the board's ledger is missing from S3; try again")
