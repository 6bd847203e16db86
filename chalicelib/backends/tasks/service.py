"""Scheduling tasks, and sending each a message when it is due. Asking again for a waiting task adds no work."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import msgspec
from more_itertools import map_reduce
from msgspec.structs import replace

from chalicelib.backends.queues import Queues
from chalicelib.backends.tasks.models import RunTask, SendDue, Steps, Task, TaskRecord
from chalicelib.backends.tasks.store import TaskStore
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.errors import Unavailable

# A message that has not started its task by then may have been lost.
RESEND_AFTER = MINUTE
# While a queue has a backlog, the message is more likely to be waiting in it, so it gets longer.
RESEND_IN_BACKLOG_AFTER = 10 * MINUTE
# The most due times that one task keeps. Any more are merged into the last.
_MOST_REQUESTS = 8
_INLINE_TIME = 5 * SECOND


@dataclass
class Tasks:
    store: TaskStore
    queues: Queues
    clock: Clock

    def run_soon(self, *tasks: Task) -> None:
        """A task that is running now runs once more, so that it sees whatever the caller has just changed."""
        self._schedule(tasks, [self.clock.now()], send=True)

    def ensure(self, *tasks: Task) -> None:
        """Like `run_soon`, but leaves alone a task that is already waiting or running."""
        self._schedule(tasks, [self.clock.now()], send=True, only_if_new=True)

    def run_at(self, task: Task, *instants: int) -> None:
        """Runs the task after each instant, and at once if one has passed."""
        self._schedule([task], instants, send=True)

    def run_later(self, task: Task, *seconds: int) -> None:
        """Runs the task at the first schedule after each delay. With no delay, at the next schedule."""
        now = self.clock.now()
        self._schedule([task], [now + delay * SECOND for delay in seconds or [0]], send=False)

    def run_inline(self, task: Task, steps: Steps) -> bool:
        """Runs a task's steps in a request for a few seconds, then queues the rest. Returns whether it finished."""
        deadline = self.clock.wall() + _INLINE_TIME
        if all(self.clock.wall() < deadline for _ in steps):
            return True
        self.run_soon(task)
        return False

    def due(self) -> tuple[list[TaskRecord], bool]:
        """The earliest tasks that are due, running or failing, and whether there are more."""
        pages = [self.store.due(partition, self.clock.now()) for partition in self.store.partitions]
        return [record for records, _ in pages for record in records], any(more for _, more in pages)

    def is_running(self, record: TaskRecord) -> bool:
        return record.lease_until > self.clock.wall()

    def send_due(self) -> list[TaskRecord]:
        """Sends the tasks that are due. The schedule calls it each minute. Returns the first page of each partition."""
        pages = {
            partition: self.store.due(partition, self.clock.now()) for partition in self.store.partitions
        }
        found = [record for records, _ in pages.values() for record in records]
        self._send_due(found)
        self.ensure(*(SendDue(partition) for partition, (_, more) in pages.items() if more))
        return found

    def send_rest(self, task: SendDue) -> Steps:
        records, after = self.store.due(task.partition, self.clock.now(), task.after)
        self._send_due(records)
        while after:
            yield replace(task, after=after)
            records, after = self.store.due(task.partition, self.clock.now(), after)
            self._send_due(records)

    def with_message(self, record: TaskRecord, message_id: str) -> TaskRecord:
        """The record as it must be stored before `send`."""
        wait_until = self.clock.now() + RESEND_AFTER
        return replace(record, message_id=message_id, sent_at=self.clock.wall(), wait_until=wait_until)

    def send(self, records: Iterable[TaskRecord | None], message_id: str, delay_seconds: int = 0) -> None:
        """Sends a message for each record whose `message_id` is this one."""
        self._send_messages([r for r in records if r and r.message_id == message_id], delay_seconds)

    def _schedule(
        self, tasks: Sequence[Task], instants: Sequence[int], *, send: bool, only_if_new: bool = False
    ) -> None:
        now, message_id = self.clock.now(), secrets.token_hex(8)

        def requested(task: Task, record: TaskRecord | None) -> TaskRecord:
            if record and only_if_new:
                return record
            record = record or TaskRecord(task.key, task.queue, msgspec.json.encode(task).decode())
            record = replace(record, requests=_merged(record.requests, instants, now))
            is_idle = record.message_id is None and record.wait_until <= now
            return (
                self.with_message(record, message_id) if send and is_idle and min(instants) <= now else record
            )

        stored = [self.store.change(task.key, partial(requested, task)) for task in tasks]
        with suppress(Unavailable):  # The tasks are stored, so a schedule will send them.
            self.send(stored, message_id)

    def _send_due(self, records: list[TaskRecord]) -> None:
        now, new_id = self.clock.now(), secrets.token_hex(8)
        ready = [record for record in records if record.wait_until <= now and not self.is_running(record)]
        queued = {record.key: record.queue for record in ready if record.message_id and not record.holder}
        backlogged = {queue for queue in set(queued.values()) if self.queues.depth(queue).waiting}
        stored = []
        for record in ready:
            message_id = new_id
            if record.message_id and queued.get(record.key) in backlogged:
                if self.clock.wall() < record.sent_at + RESEND_IN_BACKLOG_AFTER:
                    continue
                message_id = record.message_id  # So that the first message still counts, if it is there.
            if self.store.replace(record, sent := self.with_message(record, message_id)):
                stored.append(sent)
        self._send_messages(stored)

    def _send_messages(self, records: Iterable[TaskRecord], delay_seconds: int = 0) -> None:
        for queue, own in map_reduce(records, lambda record: record.queue).items():
            self.queues.send(queue, [RunTask(r.key, r.message_id or "") for r in own], delay_seconds)


def _merged(waiting: Sequence[int], asked: Sequence[int], now: int) -> tuple[int, ...]:
    """One run serves all the times that have passed, so only one of them is kept."""
    passed = next((instant for instant in (*waiting, *asked) if instant <= now), None)
    future = sorted({instant for instant in (*waiting, *asked) if instant > now})
    times = future if passed is None else [passed, *future]
    return (*times[:-1][: _MOST_REQUESTS - 1], times[-1])
