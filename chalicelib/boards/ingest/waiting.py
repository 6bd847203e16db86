"""Scores that the ledger has, and that wait for room in a full Redis.

They wait in DynamoDB, since that can outlast a message's retries and the segment that holds them. A task ranks them,
oldest first, and stops at the first that Redis refuses. A period does not close while any of its scores are waiting.
"""

import heapq
import random
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import msgspec
from more_itertools import constrained_batches, map_reduce

from chalicelib.backends.item_sets import ItemSets, SetItem
from chalicelib.backends.tasks.models import Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.applier import Recorded, ScoreApplier
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.ingest.tasks import ApplyWaitingScores
from chalicelib.boards.ledger.ranges import EVERYONE, Selection
from chalicelib.boards.ledger.store.columns import pack_to_fit, unpack_submissions
from chalicelib.boards.ledger.store.manifest import Manifests
from chalicelib.boards.ledger.store.segments import SegmentId, partitions_with
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.settings import LOG_PARTITIONS
from chalicelib.errors import NotFound

_BYTES_PER_ITEM = 100_000
# The task ranks about this much at once.
_BYTES_PER_STEP = 50_000


class _Waiting(msgspec.Struct):
    # In the log's columns, which carry their version.
    scores: bytes
    segments: list[SegmentId]
    in_doubt: list[str]


class _Stored(NamedTuple):
    group: str
    item: SetItem


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Waiting).decode


@dataclass
class WaitingScores:
    # One set for each log partition of a board, so that scores can wait as fast as the log takes them.
    # An item's name starts with the time at which its earliest score was accepted.
    items: ItemSets
    manifests: Manifests
    tasks: Tasks

    def add(self, board: Board, recorded: Recorded) -> None:
        """If this fails, the message is delivered again. So the task can come last, and then misses no item."""
        for some, packed in pack_to_fit(recorded.submissions, _BYTES_PER_ITEM):
            # A partition that the log has written to, so the manifest already makes readers look there.
            partition, _ = random.choice(recorded.segments)
            in_doubt = {s.player_id for s in some if s.player_id in recorded.in_doubt}
            name = f"{min(s.accepted_at for s in some):020}#{secrets.token_hex(6)}"
            content = _encode(_Waiting(packed, [*recorded.segments], [*in_doubt]))
            self.items.put(_group(board.uid, partition), name, content)
        self.tasks.run_later(ApplyWaitingScores(board.name, board.uid))

    def any_accepted_before(self, board: Board, instant: int) -> bool:
        oldest = map(self.items.first_name, _groups(board.uid, self.most_partitions(board)))
        return any(name is not None and int(name.partition("#")[0]) < instant for name in oldest)

    def most_partitions(self, board: Board) -> int:
        return self.manifests.get(board).log_partitions

    def oldest_first(self, uid: str, most_partitions: int) -> Iterator[Sequence[_Stored]]:
        """Small items come together, so that scores which were sent singly are ranked in batches."""
        sets = [map(partial(_Stored, g), self.items.all(g)) for g in _groups(uid, most_partitions)]
        merged = heapq.merge(*sets, key=lambda stored: stored.item.name)
        return constrained_batches(
            merged, _BYTES_PER_STEP, get_len=lambda stored: len(stored.item.content), strict=False
        )

    def remove(self, stored: Sequence[_Stored]) -> None:
        for group, names in map_reduce(stored, lambda one: one.group, lambda one: one.item.name).items():
            self.items.remove(group, names)


@dataclass
class WaitingScoreApplier:
    waiting: WaitingScores
    catalog: Catalog
    applier: ScoreApplier

    def apply(self, task: ApplyWaitingScores) -> Steps:
        found = self.catalog.find(task.board, task.uid)
        # A deleted board's manifest may be gone.
        partitions = self.waiting.most_partitions(found) if found else max(LOG_PARTITIONS)
        for stored in self.waiting.oldest_first(task.uid, partitions):
            with suppress(NotFound):  # A deleted board's scores go with it.
                board = self.catalog.consistent(task.board, task.uid)
                self.applier.apply(board, _recorded(board, stored))
            self.waiting.remove(stored)
            yield task
        if current := self.catalog.find(task.board, task.uid):  # A period may be waiting to close.
            self.applier.listener(RankingChange(current, rebuilt=True))


def _group(uid: str, partition: str) -> str:
    return f"{uid}/{partition}"


def _groups(uid: str, most_partitions: int) -> list[str]:
    return [_group(uid, p.name) for p in partitions_with(Selection.of_range(EVERYONE), most_partitions)]


def _recorded(board: Board, stored: Sequence[_Stored]) -> Recorded:
    parts = [_decode(one.item.content) for one in stored]
    submissions = [submission for part in parts for submission in unpack_submissions(part.scores)]
    return Recorded(
        submissions,
        sorted({segment for part in parts for segment in part.segments}),
        # Redis may have taken some before it filled up, and without an id filter it forgets that within hours.
        known=range(len(submissions)) if board.has_seen_ids else (),
        in_doubt={player_id for part in parts for player_id in part.in_doubt},
    )
