"""Deleting what a ledger no longer needs: replaced runs, copies of segments too old for a replay, and ids' items.

A table that is restored from a backup brings back a manifest whose runs may have been deleted since. So each sweep
first copies the manifest to the bucket, and a manifest that names a missing run takes the copy's runs.
"""

from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.backends.s3 import ObjectMissing
from chalicelib.backends.tasks.models import Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.ledger.planning import REPLAY_TIME
from chalicelib.boards.ledger.store.all import LedgerStores
from chalicelib.boards.ledger.store.manifest import Manifest
from chalicelib.boards.ledger.store.runs import Run, runs_folder
from chalicelib.boards.ledger.store.segments import copies_folder, time_of
from chalicelib.boards.ledger.tasks import CompactLedger, DeleteSeenIds, SweepLedger
from chalicelib.boards.model.board import Board
from chalicelib.clock import Clock


@dataclass
class LedgerSweeper:
    catalog: Catalog
    stores: LedgerStores
    tasks: Tasks
    clock: Clock

    def sweep(self, task: SweepLedger) -> None:
        board = self.catalog.find(task.board, task.uid)
        if board is None:
            return
        bucket, manifests, until = self.stores.bucket, self.stores.manifests, self.clock.now() - REPLAY_TIME
        manifest = manifests.change(board, lambda old: replace(old, swept_until=max(old.swept_until, until)))
        files = {key: key.split("/")[-2] for key in bucket.keys(runs_folder(board))}
        counts = Counter(files.values())
        if any(counts[run.name] < run.files for run in manifest.stored):
            self._repair(board, manifest, counts)
            return
        manifests.keep_copy(board, manifest)
        named = {run.name for run in (*manifest.stored, *(job.output for job in manifest.jobs))}
        copies = {key: key.rpartition("/")[2] for key in bucket.keys(copies_folder(board))}
        unneeded = ((key, name) for key, name in (files | copies).items() if name not in named)
        bucket.delete_many(key for key, name in unneeded if time_of(name) < until)

    def delete_seen_ids(self, task: DeleteSeenIds) -> Steps:
        owner = self.catalog.find(task.board, task.uid)
        if owner is None:
            return
        for partition in self.stores.format1.partitions[task.partition :]:
            for keys in self.stores.seen.pages(owner, partition):
                board = self.catalog.find(task.board, task.uid)
                if board is None or board.has_seen_ids:  # It may have got a tail meanwhile.
                    return
                self.stores.table.delete_many(keys)
                yield replace(task, partition=partition)

    def _repair(self, board: Board, broken: Manifest, counts: Counter[str]) -> None:
        def is_whole(run: Run) -> bool:
            return counts[run.name] == run.files

        copy = self.stores.manifests.copy(board)
        lacks_runs = not all(map(is_whole, broken.runs))
        if lacks_runs and (
            broken.runs == copy.runs or not copy.swept_until or not all(map(is_whole, copy.runs))
        ):
            raise ObjectMissing(f"A run of board {board.uid} is missing, and no later run replaces it")
        runs = {run.name: run for run in (*broken.runs, *(copy.runs if lacks_runs else ())) if is_whole(run)}
        repaired = replace(
            broken,
            runs=[replace(run, checkpointed=False) for run in runs.values()],
            checkpoint=None,
            jobs=[],
        )
        self.tasks.run_later(CompactLedger(board.name, board.uid), 0)
        if self.stores.manifests.change(board, lambda now: repaired if now == broken else now) != repaired:
            self.tasks.run_soon(SweepLedger(board.name, board.uid))
        telemetry.logger.warning("A ledger's manifest named deleted runs", extra={"board": board.name})
