"""Flushing: moving a log partition's segments out of DynamoDB, into a new run."""

from dataclasses import dataclass

from more_itertools import map_reduce
from msgspec.structs import replace

from chalicelib.backends.tasks.models import RetryLater, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.ledger.planning import REPLAY_TIME
from chalicelib.boards.ledger.ranges import position_of
from chalicelib.boards.ledger.service import FLUSH_AFTER_ROWS, ROWS_PER_SEGMENT
from chalicelib.boards.ledger.store.all import LedgerStores
from chalicelib.boards.ledger.store.columns import unpack_submissions
from chalicelib.boards.ledger.store.manifest import Manifest
from chalicelib.boards.ledger.store.runs import Run
from chalicelib.boards.ledger.store.segments import LogPartition, new_name, time_of
from chalicelib.boards.ledger.tasks import CompactLedger, FlushLog
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.submission import Submission
from chalicelib.clock import Clock

# These bound a flush's memory.
ROWS_PER_FLUSH = 100_000
_BYTES_PER_FLUSH = 20_000_000


@dataclass
class LogFlusher:
    catalog: Catalog
    stores: LedgerStores
    tasks: Tasks
    clock: Clock

    def flush(self, task: FlushLog) -> Steps:
        while board := self.catalog.find(task.board, task.uid):
            packed, submissions, has_more = self._oldest_segments(board, task.partition)
            if packed:
                self._move(board, task.partition, packed, submissions)
            self.tasks.run_soon(CompactLedger(board.name, board.uid))
            if has_more:
                yield task
            elif len(submissions) + ROWS_PER_SEGMENT * len(packed) >= FLUSH_AFTER_ROWS:
                raise RetryLater  # A busy log is flushed each minute, because every read goes through all of it.
            else:
                return

    def _oldest_segments(
        self, board: Board, partition: LogPartition
    ) -> tuple[dict[str, bytes], list[Submission], bool]:
        packed: dict[str, bytes] = {}
        submissions: list[Submission] = []
        size = 0
        for key, content in self.stores.segments.packed(board, partition):
            if (
                len(submissions) + ROWS_PER_SEGMENT * len(packed) >= ROWS_PER_FLUSH
                or size >= _BYTES_PER_FLUSH
            ):
                return packed, submissions, True
            packed[key], size = content, size + len(content)
            submissions += unpack_submissions(content)
        return packed, submissions, False

    def _move(
        self, board: Board, partition: LogPartition, packed: dict[str, bytes], submissions: list[Submission]
    ) -> None:
        """If it is interrupted, the next flush stores the same submissions again, and a merge drops the copies."""
        stores, now, newest = self.stores, self.clock.now(), time_of(max(packed))
        if newest > now - REPLAY_TIME:
            stores.segments.keep_copy(board, packed)
        kept = stores.erasures.applied(board, partition.players, now - REPLAY_TIME, submissions)
        if kept:
            run = Run.planned(new_name(now), partition.players, len(kept), newest, now - REPLAY_TIME)
            run = replace(run, oldest=min(submission.accepted_at for submission in kept))
            by_file = map_reduce(kept, lambda s: run.players.part_with(position_of(s.player_id), run.files))
            for file in range(run.files):
                stores.runs.write_submissions(board, run, file, by_file.get(file, []))
            stores.manifests.change(board, lambda manifest: _with_run(manifest, run))
        stores.segments.delete(board, partition, packed)


def _with_run(manifest: Manifest, run: Run) -> Manifest:
    if time_of(run.name) < manifest.swept_until:
        raise RetryLater(0)
    return manifest if run in manifest.runs else replace(manifest, runs=[*manifest.runs, run])
