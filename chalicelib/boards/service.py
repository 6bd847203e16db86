"""Freeing what a deleted board, or a replaced layout, leaves behind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue
from chalicelib.backends.records import Records
from chalicelib.boards.index.store.progress import RebuildProgress
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.ingest.store import InFlight
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board
from chalicelib.boards.tasks import DropLayout, PurgeBoard
from chalicelib.clock import MINUTE, Clock

_TASK_TIME = 10 * MINUTE


@dataclass
class LayoutCleanup:
    boards: Records[Board]
    shards: Shards
    progress: RebuildProgress

    def drop(self, task: DropLayout) -> None:
        board = None if task.board is None else self.boards.get_durable(task.board)
        if board is None or task.layout not in board.layouts:
            self.shards.drop(task.layout)
            self.progress.forget(task.layout)


@dataclass
class BoardCleanup:
    # `purgers` delete what other features keep of the board.
    boards: Records[Board]
    ledger: Ledger
    in_flight: InFlight
    chores: Chores
    clock: Clock
    purgers: Sequence[Callable[[PurgeBoard], None]]

    def purge(self, task: PurgeBoard) -> None:
        board = self.boards.get_durable(task.board)
        if board is not None and board.uid == task.uid:
            return
        deadline = self.clock.wall() + _TASK_TIME
        for partition in range(task.partition, self.ledger.partitions):
            for _ in self.ledger.purge(task.board, task.uid, partition):
                if self.clock.wall() > deadline:
                    self.chores.add(Queue.TASKS, [PurgeBoard(task.board, task.uid, partition)])
                    return
        self.in_flight.forget(task.uid)
        for purge in self.purgers:
            purge(task)
