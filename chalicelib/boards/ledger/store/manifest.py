"""A board's manifest, which names its runs. It is changed by compare-and-set, and copied to the bucket."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import msgspec

from chalicelib.backends.dynamodb import Key, Table
from chalicelib.backends.records import read_revision, revise
from chalicelib.backends.s3 import Bucket, ObjectMissing
from chalicelib.boards.ledger.store.keys import Owner, folder_of, pk_of
from chalicelib.boards.ledger.store.runs import Run


class JobKind(StrEnum):
    MERGE = "merge"
    CHECKPOINT = "checkpoint"
    # A merge of all runs, which also drops what is past the board's retention.
    EXPIRE = "expire"


class Job(msgspec.Struct, frozen=True, omit_defaults=True):
    """A run or a checkpoint that is being written. No other job takes its inputs."""

    kind: JobKind
    inputs: list[str]
    output: Run
    # For `EXPIRE`: submissions accepted before this time expire.
    cutoff: int = 0


class Manifest(msgspec.Struct, frozen=True, omit_defaults=True):
    runs: list[Run] = []
    checkpoint: Run | None = None
    jobs: list[Job] = []
    # The most partitions that the log has had.
    log_partitions: int = 1
    # A run with an earlier name can no longer be added, because its files may have been deleted.
    swept_until: int = 0
    expired_at: int = 0

    @property
    def stored(self) -> list[Run]:
        return [*self.runs, self.checkpoint] if self.checkpoint else self.runs

    @property
    def rows(self) -> int:
        return sum(run.rows for run in self.runs)

    @property
    def after_checkpoint(self) -> list[Run]:
        return [run for run in self.runs if not run.checkpointed]


@dataclass
class Manifests:
    table: Table
    bucket: Bucket

    def get(self, board: Owner) -> Manifest:
        return _decode(read_revision(self.table, _key(board))[1])

    def change(self, board: Owner, edit: Callable[[Manifest], Manifest]) -> Manifest:
        def edited(document: str) -> str:
            manifest = _decode(document)
            changed = edit(manifest)
            return document if changed == manifest else msgspec.json.encode(changed).decode()

        return _decode(revise(self.table, _key(board), edited)[1])

    def keep_copy(self, board: Owner, manifest: Manifest) -> None:
        self.bucket.put(_copy_key(board), msgspec.json.encode({"v": 1, **msgspec.to_builtins(manifest)}))

    def copy(self, board: Owner) -> Manifest:
        try:
            return _decode(self.bucket.get(_copy_key(board)))
        except ObjectMissing:
            return Manifest()


def _key(board: Owner) -> Key:
    return pk_of(board, "manifest"), "manifest"


def _copy_key(board: Owner) -> str:
    return f"{folder_of(board)}manifest.json"


def _decode(document: str | bytes) -> Manifest:
    return msgspec.json.decode(document or "{}", type=Manifest)
