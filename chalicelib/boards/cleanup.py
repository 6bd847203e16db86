"""Freeing what a deleted board, or a replaced layout, leaves behind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from chalicelib.boards.board import Board, Layout
from chalicelib.clock import MINUTE, Clock
from chalicelib.messages import Message, Queue

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.in_flight import InFlight
    from chalicelib.stores.ledger import Ledger
    from chalicelib.stores.rebuild_progress import RebuildProgress
    from chalicelib.stores.records import Records
    from chalicelib.stores.shards import Shards

_TASK_TIME = 10 * MINUTE


class DropLayout(Message, frozen=True, tag="drop-layout"):
    # Named when the task is left before the change, which may then never happen.
    board: str | None
    layout: Layout


class PurgeBoard(Message, frozen=True, tag="purge-board"):
    board: str
    uid: str
    partition: int = 0


class LayoutCleanup:
    def __init__(self, boards: Records[Board], shards: Shards, progress: RebuildProgress) -> None:
        self._boards = boards
        self._shards = shards
        self._progress = progress

    def drop(self, task: DropLayout) -> None:
        board = None if task.board is None else self._boards.get_durable(task.board)
        if board is None or task.layout not in board.layouts:
            self._shards.drop(task.layout)
            self._progress.forget(task.layout)


class BoardCleanup:
    def __init__(
        self,
        boards: Records[Board],
        ledger: Ledger,
        in_flight: InFlight,
        chores: Chores,
        clock: Clock,
        purgers: Sequence[Callable[[PurgeBoard], None]],
    ) -> None:
        """`purgers` delete what other features keep of the board."""
        self._boards = boards
        self._ledger = ledger
        self._in_flight = in_flight
        self._chores = chores
        self._clock = clock
        self._purgers = purgers

    def purge(self, task: PurgeBoard) -> None:
        board = self._boards.get_durable(task.board)
        if board is not None and board.uid == task.uid:
            return
        deadline = self._clock.wall() + _TASK_TIME
        for partition in range(task.partition, self._ledger.partitions):
            for _ in self._ledger.purge(task.board, task.uid, partition):
                if self._clock.wall() > deadline:
                    self._chores.add(Queue.TASKS, [PurgeBoard(task.board, task.uid, partition)])
                    return
        self._in_flight.forget(task.uid)
        for purge in self._purgers:
            purge(task)
