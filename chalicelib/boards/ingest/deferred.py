"""Scores that wait for a repair or for room in Redis, because their anti-cheat checks need the board's rankings.

They wait in DynamoDB, since either can outlast a message's retries. A period does not close without its own.
"""

from dataclasses import dataclass

import msgspec
from more_itertools import chunked
from msgspec.structs import replace

from chalicelib.backends.item_sets import ItemSets
from chalicelib.backends.queues import Queue, Queues
from chalicelib.backends.tasks.models import RetryLater, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.ingest.models import ScoreBatch
from chalicelib.boards.ingest.store import InFlightBatches
from chalicelib.boards.ingest.tasks import RequeueScores
from chalicelib.boards.ingest.waiting import WaitingScores
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.periods import NEVER

# Few enough to fit a DynamoDB item.
_SUBMISSIONS_PER_ITEM = 40
# Starts a name that has a time. Names of the first format start with a digit, so they sort before these.
_NAME_FORMAT = "v2"


@dataclass
class DeferredScores:
    # One set for each board uid, in the order in which the items' earliest scores were accepted.
    batches: ItemSets
    catalog: Catalog
    shards: Shards
    in_flight: InFlightBatches
    waiting: WaitingScores
    queues: Queues
    tasks: Tasks

    def add(self, batch: ScoreBatch) -> None:
        for number, some in enumerate(chunked(batch.submissions, _SUBMISSIONS_PER_ITEM)):
            content = msgspec.json.encode(replace(batch, submissions=some))
            name = f"{_NAME_FORMAT}#{min(s.accepted_at for s in some):020}#{batch.batch_id}#{number:03}"
            self.batches.put(batch.uid, name, content)
        self.tasks.run_later(RequeueScores(batch.board, batch.uid))

    def any(self, board: Board) -> bool:
        return self.batches.first_name(board.uid) is not None

    def any_accepted_before(self, board: Board, instant: int) -> bool:
        return self._oldest(board) < instant

    def ranked_until(self, board: Board) -> int:
        """The standings are not known to lack any score from before this instant. Raises `RedisFull`."""
        oldest = self._oldest(board)
        return oldest if self._can_judge(board) else 0

    def requeue_soon(self, board: Board) -> bool:
        """Returns whether the board has any deferred scores."""
        found = self.any(board)
        if found:
            self.tasks.run_soon(RequeueScores(board.name, board.uid))
        return found

    def on_ranking_change(self, change: RankingChange) -> None:
        if change.rebuilt:
            self.requeue_soon(change.board)

    def requeue(self, task: RequeueScores) -> Steps:
        board = self.catalog.find(task.board, task.uid)
        if board and not self._can_judge(board):
            raise RetryLater
        for item in self.batches.all(task.uid):
            if board:
                # A new id, so that closing waits for the batch as long as for any other.
                batch = msgspec.json.decode(item.content, type=ScoreBatch)
                batch = replace(batch, batch_id=self.in_flight.new_batch_id())
                self.in_flight.add([batch])
                self.queues.send(Queue.SCORES, [batch])
            self.batches.remove(task.uid, [item.name])
            yield task

    def _can_judge(self, board: Board) -> bool:
        """Whether Redis has every score that is in the ledger. Raises `RedisFull`."""
        self.shards.require_room(board)
        return (
            not board.catching_up
            and not self.waiting.any_accepted_before(board, NEVER)
            and self.shards.is_complete(board)
        )

    def _oldest(self, board: Board) -> int:
        """When the earliest deferred score was accepted. An item whose name has no time may be of any period."""
        name = self.batches.first_name(board.uid)
        if name is None:
            return NEVER
        name_format, accepted_at, *_ = name.split("#")
        return int(accepted_at) if name_format == _NAME_FORMAT else 0
