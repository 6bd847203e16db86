"""Deleting the tail of a ranking that was freed, or of a layout that was dropped."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chalicelib.boards.board import Layout
from chalicelib.boards.tail.moves import LEASE
from chalicelib.boards.tail.part import Part
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.messages import Message, Queue

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.queues import Queues
    from chalicelib.stores.tail.items import TailItems

_TASK_TIME = 10 * MINUTE


class PurgeTail(Message, frozen=True, tag="purge-tail"):
    layout: Layout
    # `None` for all of the layout's rankings.
    ranking: str | None
    # The second pass, once no keeper can still be writing.
    last: bool


class PurgePart(Message, frozen=True, tag="purge-tail-part"):
    part: Part
    last: bool


class Purging:
    def __init__(self, items: TailItems, queues: Queues, chores: Chores, clock: Clock) -> None:
        self._items = items
        self._queues = queues
        self._chores = chores
        self._clock = clock

    def forget(self, layout: Layout, ranking: str | None) -> None:
        self._chores.add(Queue.TASKS, [PurgeTail(layout, ranking, last=True)], 2 * LEASE // SECOND)
        self._queues.send(Queue.TASKS, [PurgeTail(layout, ranking, last=False)])

    def hand_out(self, task: PurgeTail) -> None:
        parts = self._items.registered(task.layout, task.ranking)
        self._queues.send(Queue.TASKS, [PurgePart(part, task.last) for part in parts])

    def purge(self, task: PurgePart) -> None:
        deadline = self._clock.wall() + _TASK_TIME
        for _ in self._items.purge(task.part):
            if self._clock.wall() > deadline:
                self._chores.add(Queue.TASKS, [task])
                return
        if task.last:
            self._items.unregister(task.part)
