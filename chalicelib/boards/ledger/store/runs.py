"""Runs and checkpoints in the bucket, at `boards/uid/runs/name/file`.

A run divides its range of players into equal files, and each file into equal blocks. So a player's block follows
from their position, and reading it takes the file's header and one ranged read.

    format, 1 byte | rows, 8 | oldest, 8 | where each block ends, 4 each | the blocks
"""

import struct
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple, TypeVar

import msgspec
from cachetools import LRUCache
from more_itertools import chunked, consecutive_groups, flatten, map_reduce

from chalicelib.backends.aws import in_parallel
from chalicelib.backends.s3 import Bucket
from chalicelib.boards.ledger.models import Summary
from chalicelib.boards.ledger.ranges import Range, Selection, position_of
from chalicelib.boards.ledger.store import columns
from chalicelib.boards.ledger.store.keys import Owner, folder_of
from chalicelib.boards.model.periods import NEVER
from chalicelib.boards.model.submission import Submission
from chalicelib.errors import UnknownFormat

FILE_FORMAT = 1
ROWS_PER_BLOCK = 500
BLOCKS_PER_FILE = 100
# Reading this many unwanted blocks costs less than another request.
_GAP_BLOCKS = 4
# This bounds the memory of a read.
_FILES_AT_ONCE = 32
_FILES_MEASURED = 256

Row = TypeVar("Row", Submission, Summary)


class Run(msgspec.Struct, frozen=True, omit_defaults=True):
    """Submissions grouped by player. A checkpoint is stored in the same way, with summaries for rows."""

    name: str
    players: Range
    files: int
    blocks_per_file: int
    rows: int
    # When its newest submission was appended to the log.
    newest: int
    # It has no submission that an erasure recorded up to this time removes.
    erased_until: int
    # When its oldest submission that has not expired was accepted.
    oldest: int = NEVER
    # Whether the checkpoint includes it.
    checkpointed: bool = False

    @classmethod
    def planned(cls, name: str, players: Range, rows: int, newest: int, erased_until: int) -> "Run":
        blocks = max(1, -(-rows // ROWS_PER_BLOCK))
        files = -(-blocks // BLOCKS_PER_FILE)
        return cls(name, players, files, -(-blocks // files), rows, newest, erased_until)


class Header(NamedTuple):
    rows: int
    oldest: int
    # Where each block starts, and where the last one ends.
    offsets: list[int]


class _Read(NamedTuple):
    """Some blocks of one file."""

    key: str
    run: Run
    blocks: list[int]


class RunFiles:
    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket
        self._headers: LRUCache[str, Header] = LRUCache(2000)
        self._lock = threading.Lock()

    def submissions(self, board: Owner, runs: Iterable[Run], players: Selection) -> Iterator[Submission]:
        for block in self._blocks(board, runs, players):
            yield from columns.unpack_submissions(block, players.includes)

    def summaries(self, board: Owner, checkpoint: Run, players: Selection) -> Iterator[Summary]:
        for block in self._blocks(board, [checkpoint], players):
            yield from columns.unpack_summaries(block, players.includes)

    def write_submissions(self, board: Owner, run: Run, file: int, submissions: Sequence[Submission]) -> None:
        oldest = min((s.accepted_at for s in submissions if not s.is_expired), default=NEVER)
        self._write(board, run, file, submissions, columns.pack_submissions, oldest)

    def write_summaries(self, board: Owner, checkpoint: Run, file: int, summaries: Sequence[Summary]) -> None:
        self._write(board, checkpoint, file, summaries, columns.pack_summaries, NEVER)

    def missing_files(self, board: Owner, run: Run) -> list[int]:
        written = set(self._bucket.keys(f"{runs_folder(board)}{run.name}/"))
        return [file for file in range(run.files) if _key(board, run, file) not in written]

    def measured(self, board: Owner, run: Run) -> Run:
        """With what its files really hold, in place of what was planned. A large run is judged by some of them."""
        files = range(min(run.files, _FILES_MEASURED))
        headers = in_parallel(lambda file: self._header(_key(board, run, file), run), files)
        rows = sum(header.rows for header in headers) * run.files // len(files)
        # A run with no rows is dropped, so an estimate is never 0.
        rows = rows if len(files) == run.files else max(rows, 1)
        return msgspec.structs.replace(run, rows=rows, oldest=min(header.oldest for header in headers))

    def _write(
        self,
        board: Owner,
        run: Run,
        file: int,
        rows: Sequence[Row],
        pack: Callable[[Sequence[Row]], bytes],
        oldest: int,
    ) -> None:
        count, first = run.files * run.blocks_per_file, file * run.blocks_per_file
        by_block: list[list[Row]] = [[] for _ in range(run.blocks_per_file)]
        for player_id, own in map_reduce(rows, lambda row: row.player_id).items():
            by_block[run.players.part_with(position_of(player_id), count) - first] += own
        blocks: list[bytes] = [pack(own) for own in by_block]
        header = _layout(run).pack(FILE_FORMAT, len(rows), oldest, *accumulate(map(len, blocks)))
        self._bucket.put_once(_key(board, run, file), b"".join([header, *blocks]))

    def _blocks(self, board: Owner, runs: Iterable[Run], players: Selection) -> Iterator[bytes]:
        reads = (read for run in runs for read in _reads(board, run, players))
        for some in chunked(reads, _FILES_AT_ONCE):
            yield from flatten(in_parallel(self._read, some))

    def _read(self, read: _Read) -> list[bytes]:
        key, run, blocks = read
        if run.blocks_per_file <= _GAP_BLOCKS * len(blocks):
            content = self._bucket.get(key)
            offsets = _parsed(run, content).offsets
            return [content[offsets[block] : offsets[block + 1]] for block in blocks]
        offsets, found = self._header(key, run).offsets, []
        for group in map(list, consecutive_groups(blocks)):
            start, stop = offsets[group[0]], offsets[group[-1] + 1]
            content = self._bucket.get(key, start, stop) if start < stop else b""
            found += [content[offsets[block] - start : offsets[block + 1] - start] for block in group]
        return found

    def _header(self, key: str, run: Run) -> Header:
        with self._lock:
            header = self._headers.get(key)
        if header is None:
            header = _parsed(run, self._bucket.get(key, 0, _layout(run).size))
            with self._lock:
                self._headers[key] = header
        return header


def _reads(board: Owner, run: Run, players: Selection) -> Iterator[_Read]:
    per_file = run.blocks_per_file
    wanted = players.parts_of(run.players, run.files * per_file)
    for file, numbers in groupby(wanted, lambda number: number // per_file):
        yield _Read(_key(board, run, file), run, [number % per_file for number in numbers])


def runs_folder(board: Owner) -> str:
    return f"{folder_of(board)}runs/"


def _key(board: Owner, run: Run, file: int) -> str:
    return f"{runs_folder(board)}{run.name}/{file}"


def _layout(run: Run) -> struct.Struct:
    return struct.Struct(f">BQQ{run.blocks_per_file}I")


def _parsed(run: Run, content: bytes) -> Header:
    if content[0] > FILE_FORMAT:
        raise UnknownFormat(f"A run has format {content[0]}; this release reads {FILE_FORMAT}")
    layout = _layout(run)
    _, rows, oldest, *ends = layout.unpack_from(content)
    return Header(rows, oldest, [layout.size + offset for offset in (0, *ends)])
