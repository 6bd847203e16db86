"""Scores that the ledger has, and that wait for room in a full Redis.

They wait in DynamoDB, since that can outlast a message's retries and the segment that holds them. A task ranks them,
oldest first, and stops at the first that Redis refuses. A period does not close while any of its scores are waiting.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from more_itertools import constrained_batches

from chalicelib.backends.item_sets import ItemSets, SetItem
from chalicelib.backends.tasks.models import Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.applier import Recorded, ScoreApplier
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.ingest.tasks import ApplyWaitingScores
from chalicelib.boards.ledger.store.segments import SegmentId
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.submission import Submission
from chalicelib.errors import NotFound

_BYTES_PER_ITEM = 250_000


class _Waiting(msgspec.Struct):
    submissions: list[Submission]
    segments: list[SegmentId]
    in_doubt: list[str]


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Waiting).decode


@dataclass
class WaitingScores:
    # One set for each board uid. An item's name starts with the time at which its earliest score was accepted.
    items: ItemSets
    tasks: Tasks

    def add(self, board: Board, recorded: Recorded) -> None:
        """If this fails, the message is delivered again. So the task can come last, and then misses no item."""
        for some in constrained_batches(
            recorded.submissions, _BYTES_PER_ITEM, get_len=lambda submission: len(_encode(submission))
        ):
            in_doubt = {s.player_id for s in some if s.player_id in recorded.in_doubt}
            name = f"{min(s.accepted_at for s in some):020}#{secrets.token_hex(6)}"
            self.items.put(board.uid, name, _encode(_Waiting(list(some), [*recorded.segments], [*in_doubt])))
        self.tasks.run_later(ApplyWaitingScores(board.name, board.uid))

    def any_accepted_before(self, board: Board, instant: int) -> bool:
        oldest = self.items.first_name(board.uid)
        return oldest is not None and int(oldest.partition("#")[0]) < instant

    def oldest_first(self, uid: str) -> Iterator[Sequence[SetItem]]:
        """Small items come together, so that scores which were sent singly are ranked in batches."""
        return constrained_batches(
            self.items.all(uid), _BYTES_PER_ITEM, get_len=lambda item: len(item.content), strict=False
        )


@dataclass
class WaitingScoreApplier:
    waiting: WaitingScores
    catalog: Catalog
    applier: ScoreApplier

    def apply(self, task: ApplyWaitingScores) -> Steps:
        for items in self.waiting.oldest_first(task.uid):
            with suppress(NotFound):  # A deleted board's scores go with it.
                board = self.catalog.consistent(task.board, task.uid)
                self.applier.apply(board, _recorded(board, items))
            self.waiting.items.remove(task.uid, [item.name for item in items])
            yield task
        if current := self.catalog.find(task.board, task.uid):  # A period may be waiting to close.
            self.applier.listener(RankingChange(current, rebuilt=True))


def _recorded(board: Board, items: Sequence[SetItem]) -> Recorded:
    parts = [_decode(item.content) for item in items]
    submissions = [submission for part in parts for submission in part.submissions]
    return Recorded(
        submissions,
        sorted({segment for part in parts for segment in part.segments}),
        # Redis may have taken some before it filled up, and without an id filter it forgets that within hours.
        known=range(len(submissions)) if board.has_seen_ids else (),
        in_doubt={player_id for part in parts for player_id in part.in_doubt},
    )
