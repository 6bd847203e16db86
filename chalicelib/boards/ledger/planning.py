"""Which jobs a ledger needs, and what a finished job changes in its manifest. There is no I/O here."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from more_itertools import map_reduce
from msgspec.structs import replace

from chalicelib.boards.ledger.ranges import EVERYONE
from chalicelib.boards.ledger.store.manifest import Job, JobKind, Manifest
from chalicelib.boards.ledger.store.runs import Run
from chalicelib.boards.ledger.store.segments import new_name
from chalicelib.boards.model.periods import NEVER
from chalicelib.clock import DAY, HOUR, SECOND

# Everything that a replay reads is kept this long. Its receipts are kept for at least half of it.
REPLAY_TIME = HOUR
# A checkpoint leaves out newer runs, because a rebuild restores idempotency records from their submissions.
IDEMPOTENCY_RECORD_LIFE = 2 * HOUR
SHORTEST_ERASURE_WAIT = 2 * HOUR

# This many runs of about one size are merged. Runs below `MERGE_WIDTH * SMALL_RUN` rows count as being of one size.
MERGE_WIDTH = 8
SMALL_RUN = 1000
_WIDEST_MERGE = 32
# With fewer submissions in all, or for each player, a checkpoint would save a rebuild too little.
CHECKPOINT_ROWS = 10_000
_CHECKPOINT_ROWS_PER_PLAYER = 3
# On average, erasures make a ledger rewrite no more than this.
_REWRITTEN_ROWS_PER_SECOND = 5000
# So that an erasure is finished within a month.
_LONGEST_REWRITE_WAIT = 27 * DAY


@dataclass
class Planner:
    now: int
    # No segment in the log is older than this.
    flushed_until: int
    retention: int | None
    # When the oldest erasure that is not finished was recorded.
    oldest_erasure: int | None
    # Estimates how many players some runs hold.
    count_players: Callable[[Sequence[Run]], int]

    def with_new_jobs(self, manifest: Manifest) -> Manifest:
        for plan in (self._expiry, self._erasure, self._checkpoint, self._merges):
            manifest = replace(manifest, jobs=[*manifest.jobs, *plan(manifest)])
        return manifest

    def next_time(self, manifest: Manifest) -> int:
        """When the passing of time alone will call for a job, or `NEVER`."""
        times = [self._expiry_time(manifest), self._erasure_time(manifest)]
        if manifest.rows >= CHECKPOINT_ROWS:
            times += [run.newest + IDEMPOTENCY_RECORD_LIFE for run in manifest.after_checkpoint]
        return min((time for time in times if time > self.now), default=NEVER)

    def _expiry_time(self, manifest: Manifest) -> int:
        if self.retention is None or not manifest.runs:
            return NEVER
        first_to_expire = min(run.oldest for run in manifest.runs) + self.retention + HOUR
        return max(first_to_expire, manifest.expired_at + _rewrite_wait(manifest, DAY))

    def _erasure_time(self, manifest: Manifest) -> int:
        if self.oldest_erasure is None:
            return NEVER
        return self.oldest_erasure + _rewrite_wait(manifest, SHORTEST_ERASURE_WAIT)

    def _expiry(self, manifest: Manifest) -> Iterator[Job]:
        """It must see all of a player's old submissions together, or a repeated id could count twice."""
        settled = self.now - HOUR
        if self._expiry_time(manifest) <= self.now and not manifest.jobs and self.flushed_until >= settled:
            assert self.retention is not None
            yield replace(self._merge(manifest.runs), kind=JobKind.EXPIRE, cutoff=settled - self.retention)

    def _erasure(self, manifest: Manifest) -> Iterator[Job]:
        if self.oldest_erasure is not None and self._erasure_time(manifest) <= self.now:
            stale = [run for run in _free(manifest) if run.erased_until < self.oldest_erasure]
            yield from (self._merge([run]) for run in stale)

    def _checkpoint(self, manifest: Manifest) -> Iterator[Job]:
        if any(job.kind is not JobKind.MERGE for job in manifest.jobs):
            return
        old, ready_by = manifest.checkpoint, self.now - IDEMPOTENCY_RECORD_LIFE
        ready = [run for run in _free(manifest) if not run.checkpointed and run.newest <= ready_by]
        rows, erasure = sum(run.rows for run in ready), self.oldest_erasure
        if old is None:
            is_due = rows >= CHECKPOINT_ROWS and rows >= _CHECKPOINT_ROWS_PER_PLAYER * self.count_players(
                ready
            )
        else:
            erasing = (
                erasure is not None
                and old.erased_until < erasure
                and self._erasure_time(manifest) <= self.now
            )
            is_due = erasing or rows > old.rows // 2
        if is_due:
            players = (old.rows if old else 0) + self.count_players(ready)
            # Shaped by the submissions too, since those of one file are in memory together.
            output = self._output(max(players, rows // MERGE_WIDTH), self.now)
            yield Job(JobKind.CHECKPOINT, [run.name for run in ready], output)

    def _merges(self, manifest: Manifest) -> Iterator[Job]:
        def size(run: Run) -> tuple[bool, int]:
            return run.checkpointed, int(math.log(max(1, run.rows / SMALL_RUN), MERGE_WIDTH))

        for runs in map_reduce(_free(manifest), size).values():
            if len(runs) >= MERGE_WIDTH:
                yield self._merge(runs[:_WIDEST_MERGE])

    def _merge(self, runs: Sequence[Run]) -> Job:
        output = self._output(sum(run.rows for run in runs), max(run.newest for run in runs))
        return Job(
            JobKind.MERGE, [run.name for run in runs], replace(output, checkpointed=runs[0].checkpointed)
        )

    def _output(self, rows: int, newest: int) -> Run:
        return Run.planned(new_name(self.now), EVERYONE, rows, newest, self.now - REPLAY_TIME)


def finished(manifest: Manifest, job: Job, output: Run, now: int) -> Manifest:
    """The manifest with the job's output in place of its inputs."""
    if job not in manifest.jobs:
        return manifest
    manifest = replace(manifest, jobs=[other for other in manifest.jobs if other != job])
    if job.kind is JobKind.CHECKPOINT:
        runs = [replace(run, checkpointed=True) if run.name in job.inputs else run for run in manifest.runs]
        return replace(manifest, runs=runs, checkpoint=output)
    others = [run for run in manifest.runs if run.name not in job.inputs]
    if job.kind is JobKind.EXPIRE:  # The checkpoint has hashes of ids that are now forgotten.
        manifest, output = (
            replace(manifest, checkpoint=None, expired_at=now),
            replace(output, checkpointed=False),
        )
    return replace(manifest, runs=[output, *others] if output.rows else others)


def _free(manifest: Manifest) -> list[Run]:
    taken = {name for job in manifest.jobs for name in job.inputs}
    return [run for run in manifest.runs if run.name not in taken]


def _rewrite_wait(manifest: Manifest, shortest: int) -> int:
    """Erasure and expiry rewrite every run, so a larger ledger collects more of them first."""
    return min(max(shortest, manifest.rows * SECOND // _REWRITTEN_ROWS_PER_SECOND), _LONGEST_REWRITE_WAIT)
