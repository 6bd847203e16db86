"""Deleting the tail of a ranking that was freed, or of a layout that was dropped."""

from dataclasses import dataclass

from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.models import LEASE
from chalicelib.boards.tail.store.items import TailItems
from chalicelib.boards.tail.tasks import PurgePart, PurgeTail
from chalicelib.clock import MINUTE, SECOND, Clock

_TASK_TIME = 10 * MINUTE


@dataclass
class TailPurger:
    items: TailItems
    queues: Queues
    chores: Chores
    clock: Clock

    def forget(self, layout: Layout, ranking: str | None) -> None:
        self.chores.add(Queue.TASKS, [PurgeTail(layout, ranking, last=True)], 2 * LEASE // SECOND)
        self.queues.send(Queue.TASKS, [PurgeTail(layout, ranking, last=False)])

    def hand_out(self, task: PurgeTail) -> None:
        parts = self.items.registered(task.layout, task.ranking)
        self.queues.send(Queue.TASKS, [PurgePart(part, task.last) for part in parts])

    def purge(self, task: PurgePart) -> None:
        deadline = self.clock.wall() + _TASK_TIME
        for _ in self.items.purge(task.part):
            if self.clock.wall() > deadline:
                self.chores.add(Queue.TASKS, [task])
                return
        if task.last:
            self.items.unregister(task.part)
