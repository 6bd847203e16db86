"""The two changes to a ledger that its shards must follow: conversion from format 1, and expiry.

Both go through every player and recompute them in place, so the board stays readable and needs no second copy.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from chalicelib.backends.tasks.models import RetryLater, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.recompute import Recomputer
from chalicelib.boards.ledger.models import PlayerHistory
from chalicelib.boards.ledger.ranges import POSITIONS, Range
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.ledger.tasks import CompactLedger, DeleteSeenIds
from chalicelib.boards.model.board import Board, Conversion, IncompleteBoard
from chalicelib.boards.tasks import CheckBoard, ConvertLedger, ForgetExpired
from chalicelib.errors import NotFound

ITEMS_PER_STEP = 1000

Read = Callable[[Board, Range], tuple[list[PlayerHistory], int]]


@dataclass
class Refresher:
    catalog: Catalog
    ledger: Ledger
    recomputer: Recomputer
    tasks: Tasks

    def convert(self, task: ConvertLedger) -> Steps:
        try:
            board = self.catalog.consistent(task.board, task.uid)
            for partition in self.ledger.stores.format1.partitions[task.partition :]:
                while (
                    items := self.ledger.stores.format1.first_items(board, partition, ITEMS_PER_STEP)
                ).keys:
                    self.ledger.move(board, items)
                    yield replace(task, partition=partition)
            task = replace(task, partition=len(self.ledger.stores.format1.partitions))
            board = self._advance(board, Conversion.PENDING, Conversion.MOVED)
            if board.building:
                self.tasks.run_soon(CheckBoard(board.name))
            if task.final:
                yield from self._finish_conversion(board, task)
        except NotFound:  # The board is deleted.
            return

    def forget_expired(self, task: ForgetExpired) -> Steps:
        def read(board: Board, players: Range) -> tuple[list[PlayerHistory], int]:
            histories, following = self.ledger.scan(board, players)
            for history in (history for history in histories if history.decisions):
                ids = {submission.submission_id for submission in history.submissions}
                old = [
                    d
                    for name, d in history.decisions.items()
                    if name not in ids and d.decided_at < task.cutoff
                ]
                self.ledger.stores.decisions.delete(board, old)
                for decision in old:
                    del history.decisions[decision.submission_id]
            return histories, following

        if board := self.catalog.find(task.board, task.uid):
            self.ledger.stores.held.remove_before(board, task.cutoff)
            for position in self._recompute_all(board, task.position, read):
                yield replace(task, position=position)

    def _finish_conversion(self, board: Board, task: ConvertLedger) -> Steps:
        """Puts the old ids in the shards' id filters, and then deletes their items."""
        for position in self._recompute_all(board, task.position, self.ledger.scan):
            yield replace(task, position=position)
        self._advance(board, Conversion.MOVED, Conversion.DONE)
        if board.settings.retention:
            self.tasks.run_soon(CompactLedger(board.name, board.uid))
        self.tasks.run_soon(DeleteSeenIds(board.name, board.uid))

    def _recompute_all(self, board: Board, position: int, read: Read) -> Iterator[int]:
        """Yields the position after each page."""

        def recompute_page(players: Range, current: Board) -> int:
            pages = (
                self.recomputer.recompute_page(current, layout, partial(read, current, players))
                for layout in current.layouts
            )
            return min(pages)

        while position < POSITIONS:
            board = self.catalog.consistent(board.name, board.uid)
            try:
                position = self.catalog.retry_if_stale(
                    board, partial(recompute_page, Range(position, POSITIONS))
                )
            except IncompleteBoard:
                self.tasks.ensure(CheckBoard(board.name))
                raise RetryLater from None
            yield position

    def _advance(self, board: Board, old: Conversion, new: Conversion) -> Board:
        return self.catalog.change(
            board, lambda current: {"conversion": new} if current.conversion is old else {}
        )
