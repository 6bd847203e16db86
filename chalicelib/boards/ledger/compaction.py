"""Compaction: carrying out the jobs that `planning.py` asks for. Any step may be interrupted or run twice."""

from dataclasses import dataclass
from functools import partial

from chalicelib.backends.s3 import ObjectMissing
from chalicelib.backends.tasks.models import AFTER_REQUEST, RetryLater, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.ledger.merging import RunMerger
from chalicelib.boards.ledger.planning import REPLAY_TIME, Planner, finished
from chalicelib.boards.ledger.ranges import EVERYONE
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.ledger.store.manifest import Job, JobKind, Manifest
from chalicelib.boards.ledger.tasks import CompactLedger, SweepLedger, WriteFiles
from chalicelib.boards.model.board import Board, Conversion
from chalicelib.boards.model.periods import NEVER
from chalicelib.boards.tasks import ForgetExpired
from chalicelib.clock import Clock, next_multiple
from chalicelib.players.models import player_digest

# A job with more files than this is shared among several tasks.
FILES_PER_TASK = 4
_MOST_SHARES = 32


@dataclass
class Compactor:
    catalog: Catalog
    ledger: Ledger
    merger: RunMerger
    tasks: Tasks
    clock: Clock

    def compact(self, task: CompactLedger) -> Steps:
        try:
            while board := self.catalog.find(task.board, task.uid):
                # Before the manifest is read, so that a segment that is gone by then is in one of its runs.
                planner = self._planner(board)
                manifest = self.ledger.stores.manifests.change(board, planner.with_new_jobs)
                progressed = False
                for job in manifest.jobs:
                    progressed |= self._advance(board, manifest, job)
                    yield task
                if not progressed and not self._finish_erasures(board, manifest):
                    self._schedule(board, manifest, planner)
                    return
        except ObjectMissing:
            # The sweep repairs the manifest of a restored table.
            self.tasks.ensure(SweepLedger(task.board, task.uid))
            raise RetryLater from None

    def write_files(self, task: WriteFiles) -> Steps:
        stores, missing = self.ledger.stores, None
        while board := self.catalog.find(task.board, task.uid):
            manifest = stores.manifests.get(board)
            job = next((job for job in manifest.jobs if job.output.name == task.job), None)
            if job and missing is None:
                missing = [
                    f for f in stores.runs.missing_files(board, job.output) if _share(job, f) == task.share
                ]
            if not job or not missing:
                self.tasks.run_soon(CompactLedger(board.name, board.uid))
                return
            self.merger.write_file(board, manifest, job, missing.pop())
            yield task

    def _planner(self, board: Board) -> Planner:
        stores, now = self.ledger.stores, self.clock.now()
        oldest_segment = stores.segments.oldest(board, stores.manifests.get(board).log_partitions)
        return Planner(
            now,
            min(oldest_segment or now, now),
            board.settings.retention if board.conversion is Conversion.DONE else None,
            min((erasure.recorded_at for erasure in stores.erasures.within(board, EVERYONE)), default=None),
            partial(self.merger.count_players, board),
        )

    def _advance(self, board: Board, manifest: Manifest, job: Job) -> bool:
        """Returns whether the job is now finished."""
        stores = self.ledger.stores
        missing = stores.runs.missing_files(board, job.output)
        if missing and job.output.files > FILES_PER_TASK:
            shares = {_share(job, file) for file in missing}
            self.tasks.ensure(
                *(WriteFiles(board.name, board.uid, job.output.name, share) for share in shares)
            )
            return False
        for file in missing:
            self.merger.write_file(board, manifest, job, file)
        output, now = stores.runs.measured(board, job.output), self.clock.now()
        forget = ForgetExpired(board.name, board.uid, job.cutoff)
        if job.kind is JobKind.EXPIRE:
            self.tasks.run_later(forget, AFTER_REQUEST)
        stores.manifests.change(board, lambda current: finished(current, job, output, now))
        if job.kind is JobKind.EXPIRE:
            self.tasks.run_soon(forget)
        return True

    def _finish_erasures(self, board: Board, manifest: Manifest) -> bool:
        """Forgets the erasures that every run and segment has followed. Returns whether there were any."""
        stores, runs = self.ledger.stores, [*manifest.stored, *(job.output for job in manifest.jobs)]
        until = min([self.clock.now() - REPLAY_TIME, *(run.erased_until for run in runs)])
        followed = {e.digest: e for e in stores.erasures.within(board, EVERYONE) if e.recorded_at <= until}
        left = {
            player_digest(name): h.submissions for name, h in self.ledger.by_digests(board, followed).items()
        }
        done = [
            e for e in followed.values() if all(s.accepted_at > e.erased_at for s in left.get(e.digest, ()))
        ]
        if done:
            self.tasks.run_soon(SweepLedger(board.name, board.uid))
        for erasure in done:
            if not left.get(erasure.digest):
                stores.unranked.remove(board, erasure.digest)
            stores.erasures.delete(board, erasure)
        return bool(done)

    def _schedule(self, board: Board, manifest: Manifest, planner: Planner) -> None:
        sweep_at = next_multiple(planner.now + REPLAY_TIME, REPLAY_TIME)
        self.tasks.run_at(SweepLedger(board.name, board.uid), sweep_at)
        if (time := planner.next_time(manifest)) < NEVER:
            self.tasks.run_at(CompactLedger(board.name, board.uid), time)


def _share(job: Job, file: int) -> int:
    return file % min(_MOST_SHARES, -(-job.output.files // FILES_PER_TASK))
