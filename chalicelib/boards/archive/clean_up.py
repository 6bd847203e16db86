"""Deleting the blobs that no archive uses, and the archives of a deleted board.

A chore is left before any blob is written. So what a crashed or outrun function wrote is deleted in the end,
and a reader has time to finish with a blob that an amendment has replaced.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue
from chalicelib.boards.archive.models import Archive, Manifest, blob_name
from chalicelib.boards.archive.store.amendments import AmendmentStore
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.tasks import PurgeArchives, SweepBlobs
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking, is_archived
from chalicelib.boards.rewards.store import RewardStore
from chalicelib.clock import MINUTE, Clock

# By then the function that left the chore has ended.
_SWEEP_AFTER_SECONDS = 20 * 60
_TASK_TIME = 10 * MINUTE


@dataclass
class ArchiveCleaner:
    catalog: Catalog
    archives: ArchiveStore
    amendments: AmendmentStore
    rewards: RewardStore
    chores: Chores
    clock: Clock

    def new_batch(self, board: Board, ranking: Ranking, count: int, replacing: Sequence[str] = ()) -> str:
        """Allows `count` blobs to be written, named by `blob_name` from the result and a number."""
        batch = secrets.token_hex(8)
        task = SweepBlobs(board.name, board.uid, ranking, batch, count, list(replacing))
        self.chores.add(Queue.TASKS, [task], _SWEEP_AFTER_SECONDS)
        return batch

    def sweep(self, task: SweepBlobs) -> None:
        board = self.catalog.current(task.board, task.uid)
        if board and not is_archived(board, task.ranking):  # Closing may still need them.
            self.chores.add(Queue.TASKS, [task], _SWEEP_AFTER_SECONDS)
            return
        archive = self.archives.get(task.uid, task.ranking) if board else None
        in_use = set(self._blobs_of(archive)) if archive else set()
        names = [*(blob_name(task.batch, number) for number in range(task.count)), *task.replaced]
        self.archives.delete_blobs(name for name in names if name not in in_use)

    def purge(self, task: PurgeArchives) -> None:
        """Players keep the rewards that they were granted."""
        deadline = self.clock.wall() + _TASK_TIME
        for archive in self.archives.all(task.uid):
            if self.clock.wall() > deadline:
                self.chores.add(Queue.TASKS, [task])
                return
            self.rewards.forget_winners(task.uid, archive.ranking)
            for name in self._blobs_of(archive):
                self.archives.delete_blobs([name])
            self.archives.delete(task.uid, archive.ranking)
        self.amendments.purge(task.uid)

    def _blobs_of(self, archive: Archive) -> list[str]:
        """The manifest comes last, so that a purge which is cut short can still find the others."""
        manifest = self.archives.find(archive.manifest, Manifest) if archive.manifest else None
        return [*manifest.blobs, archive.manifest] if manifest and archive.manifest else []
