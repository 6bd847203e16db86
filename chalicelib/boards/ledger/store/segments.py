"""The log. A segment is one DynamoDB item, with one delivery's submissions for one log partition.

Segments are deleted when they have been flushed into a run. A copy stays in the bucket for a while, for replays.
"""

import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import msgspec
from more_itertools import map_reduce

from chalicelib.backends.dynamodb import Table
from chalicelib.backends.s3 import Bucket, ObjectMissing
from chalicelib.boards.ledger.ranges import EVERYONE, Range, Selection, position_of
from chalicelib.boards.ledger.store.columns import pack_to_fit, unpack_submissions
from chalicelib.boards.ledger.store.keys import Owner, folder_of, pk_of
from chalicelib.boards.model.settings import LOG_PARTITIONS
from chalicelib.boards.model.submission import Submission

# DynamoDB's items hold 400 KB.
_MOST_BYTES = 350_000
_RECENT_SEGMENTS = 100


class LogPartition(NamedTuple):
    """One of `of` equal ranges of players. A board that changes `of` leaves its earlier segments where they are."""

    of: int
    number: int

    @property
    def name(self) -> str:
        return f"log.{self.of}.{self.number}"

    @property
    def players(self) -> Range:
        return EVERYONE.part(self.number, self.of)


# A log partition's name, and the segment's key in it.
SegmentId = tuple[str, str]


def partitions_with(players: Selection, most: int) -> list[LogPartition]:
    """Where these players' segments can be, if the log has never had more than `most` partitions."""
    counts = (count for count in LOG_PARTITIONS if count <= most)
    return [LogPartition(count, number) for count in counts for number in players.parts_of(EVERYONE, count)]


def by_partition(
    submissions: Sequence[Submission], count: int
) -> Mapping[LogPartition, Sequence[Submission]]:
    if count == 1:
        return {LogPartition(1, 0): submissions} if submissions else {}
    return map_reduce(
        submissions, lambda s: LogPartition(count, EVERYONE.part_with(position_of(s.player_id), count))
    )


def time_of(key: str) -> int:
    """Segments, their copies and runs all have names that start with a time."""
    return int(key[:14], 16)


def new_name(now: int) -> str:
    return f"{now:014x}{secrets.token_hex(6)}"


@dataclass
class Segments:
    table: Table
    bucket: Bucket

    def put(
        self, board: Owner, submissions: Mapping[LogPartition, Sequence[Submission]], now: int
    ) -> list[SegmentId]:
        packed = {
            (partition.name, new_name(now)): content
            for partition, own in submissions.items()
            for _, content in pack_to_fit(own, _MOST_BYTES)
        }
        self.table.put_many({"pk": pk_of(board, p), "sk": key, "scores": c} for (p, key), c in packed.items())
        return list(packed)

    def packed(self, board: Owner, partition: LogPartition) -> Iterator[tuple[str, bytes]]:
        return ((item["sk"], item["scores"]) for item in self.table.query(pk_of(board, partition.name)))

    def read(self, board: Owner, players: Selection, most_partitions: int) -> list[Submission]:
        return [
            submission
            for partition in partitions_with(players, most_partitions)
            for _, packed in self.packed(board, partition)
            for submission in unpack_submissions(packed, players.includes)
        ]

    def read_recent(self, board: Owner, players: Selection, partitions: int) -> Iterator[Submission]:
        """Only from the latest segments, so that the cost is bounded."""
        for number in players.parts_of(EVERYONE, partitions):
            pk = pk_of(board, LogPartition(partitions, number).name)
            for item in islice(
                self.table.query(pk, backwards=True, page_size=_RECENT_SEGMENTS), _RECENT_SEGMENTS
            ):
                yield from unpack_submissions(item["scores"], players.includes)

    def oldest(self, board: Owner, most_partitions: int) -> int | None:
        """When the oldest segment that is still in the table was written."""
        partitions = partitions_with(Selection.of_range(EVERYONE), most_partitions)
        firsts = (next(self.table.query(pk_of(board, p.name), page_size=1), None) for p in partitions)
        return min((time_of(item["sk"]) for item in firsts if item), default=None)

    def find(self, board: Owner, wanted: Collection[SegmentId]) -> list[Submission] | None:
        """From the table or the copies. `None` if any of the segments is in neither."""
        items = self.table.get_many((pk_of(board, partition), key) for partition, key in wanted)
        found = {item["sk"]: item["scores"] for item in items.values()}
        flushed = [key for _, key in wanted if key not in found]
        for name in self.bucket.keys(copies_folder(board)) if flushed else ():
            last, first = name.rpartition("/")[2].split("_")
            if any(first <= key <= last for key in flushed if key not in found):
                try:
                    found |= msgspec.msgpack.decode(self.bucket.get(name), type=dict[str, bytes])
                except ObjectMissing:
                    return None
        if any(key not in found for key in flushed):
            return None
        return [submission for _, key in wanted for submission in unpack_submissions(found[key])]

    def keep_copy(self, board: Owner, packed: Mapping[str, bytes]) -> None:
        self.bucket.put(f"{copies_folder(board)}{max(packed)}_{min(packed)}", msgspec.msgpack.encode(packed))

    def delete(self, board: Owner, partition: LogPartition, keys: Collection[str]) -> None:
        self.table.delete_many((pk_of(board, partition.name), key) for key in keys)


def copies_folder(board: Owner) -> str:
    return f"{folder_of(board)}segments/"
