"""Deleting the blobs that no archive uses, and the archives of a deleted board.

A chore is left before any blob is written. So what a crashed or outrun function wrote is deleted in the end,
and a reader has time to finish with a blob that an amendment has replaced.
"""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING

from chalicelib.boards.board import Board
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.closing.archive import Archive, Manifest, blob_name
from chalicelib.boards.closing.messages import PurgeArchives, SweepBlobs
from chalicelib.boards.rankings import Ranking, is_archived
from chalicelib.clock import MINUTE, Clock
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.amendments import Amendments
    from chalicelib.stores.archives import Archives
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.rewards import RewardStore

# By then the function that left the chore has ended.
_SWEEP_AFTER_SECONDS = 20 * 60
_TASK_TIME = 10 * MINUTE


class Sweeping:
    def __init__(
        self,
        catalog: Catalog,
        archives: Archives,
        amendments: Amendments,
        rewards: RewardStore,
        chores: Chores,
        clock: Clock,
    ) -> None:
        self._catalog = catalog
        self._archives = archives
        self._amendments = amendments
        self._rewards = rewards
        self._chores = chores
        self._clock = clock

    def new_batch(self, board: Board, ranking: Ranking, count: int, replacing: Sequence[str] = ()) -> str:
        """Allows `count` blobs to be written, named by `blob_name` from the result and a number."""
        batch = secrets.token_hex(8)
        task = SweepBlobs(board.name, board.uid, ranking, batch, count, list(replacing))
        self._chores.add(Queue.TASKS, [task], _SWEEP_AFTER_SECONDS)
        return batch

    def sweep(self, task: SweepBlobs) -> None:
        board = self._catalog.current(task.board, task.uid)
        if board and not is_archived(board, task.ranking):  # Closing may still need them.
            self._chores.add(Queue.TASKS, [task], _SWEEP_AFTER_SECONDS)
            return
        archive = self._archives.get(task.uid, task.ranking) if board else None
        in_use = set(self._blobs_of(archive)) if archive else set()
        names = [*(blob_name(task.batch, number) for number in range(task.count)), *task.replaced]
        self._archives.delete_blobs(name for name in names if name not in in_use)

    def purge(self, task: PurgeArchives) -> None:
        """Players keep the rewards that they were granted."""
        deadline = self._clock.wall() + _TASK_TIME
        for archive in self._archives.all(task.uid):
            if self._clock.wall() > deadline:
                self._chores.add(Queue.TASKS, [task])
                return
            self._rewards.forget_winners(task.uid, archive.ranking)
            for name in self._blobs_of(archive):
                self._archives.delete_blobs([name])
            self._archives.delete(task.uid, archive.ranking)
        self._amendments.purge(task.uid)

    def _blobs_of(self, archive: Archive) -> list[str]:
        """The manifest comes last, so that a purge which is cut short can still find the others."""
        manifest = self._archives.find(archive.manifest, Manifest) if archive.manifest else None
        return [*manifest.blobs, archive.manifest] if manifest and archive.manifest else []
