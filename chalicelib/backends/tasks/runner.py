"""Runs one task for one queue message: takes its lease, calls its handler, and stores what is left to do."""

import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.backends.tasks.models import RetryLater, RunTask, Steps, Task, TaskRecord
from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.errors import RedisFull, Refusal, Unavailable, UnknownFormat

# After this long, a run saves its cursor and goes to the back of the queue, so that other tasks get a turn.
TIME_SLICE = MINUTE
LEASE = MINUTE
# Up to this many failures, SQS retries the message within seconds. After that, the schedule retries the task.
QUICK_RETRIES = 3
LONGEST_BACKOFF = 15 * MINUTE

Handler = Callable[[Any], Steps | None]


@dataclass
class TaskRunner:
    tasks: Tasks
    handlers: Mapping[type[Task], Handler]
    clock: Clock

    def run(self, message: RunTask) -> None:
        """Raises the handler's error if SQS should deliver the message again."""
        record = self._claim(message)
        if record is None:
            return
        deadline, cursor = self.clock.wall() + TIME_SLICE, None
        try:
            task = self._decode(message.kind, record.cursor or record.task)
            with self._renewing_lease(record):
                for cursor in self.handlers[type(task)](task) or ():
                    if self.clock.wall() >= deadline:
                        raise RetryLater(0, cursor)
        except RetryLater as wait:
            self._release(record, wait)
        except RedisFull:  # The health check reports this, and retrying sooner would not help.
            self._release(record, RetryLater(cursor=cursor or (task if record.cursor else None)))
        except Exception as error:
            if self._record_failure(record, cursor, error) <= QUICK_RETRIES:
                raise
            telemetry.logger.error("A task keeps failing", exc_info=error, extra={"operation": message.kind})
        else:
            self._release(record, None)

    def _claim(self, message: RunTask) -> TaskRecord | None:
        """`None` if the task is done or has a later message.

        The same message may take over a lease, because SQS delivers it again when its function has died.
        """
        holder, now = secrets.token_hex(8), self.clock.now()

        def claimed(record: TaskRecord | None) -> TaskRecord | None:
            if record is None or record.message_id != message.message_id or record.holder == holder:
                return record
            if record.holder is not None:
                record = replace(record, failures=record.failures + 1, error="The function ended in mid-task")
            if record.cursor is None:  # A run from the beginning serves every request that is due.
                later = tuple(instant for instant in record.requests if instant > max(now, record.due))
                record = replace(record, started=record.due, requests=later)
            return replace(record, holder=holder, lease_until=self.clock.wall() + LEASE)

        record = self.tasks.store.change(message.key, claimed)
        return record if record and record.holder == holder else None

    def _release(self, held: TaskRecord, wait: RetryLater | None) -> None:
        """Without `wait` the run is finished, and the record stays only if more runs were asked for."""
        message_id, now = secrets.token_hex(8), self.clock.now()
        delay = wait.seconds if wait else None

        def released(record: TaskRecord) -> TaskRecord | None:
            idle = TaskRecord(record.key, record.queue, record.task, requests=record.requests)
            if wait:
                idle = replace(idle, started=record.started, cursor=_encoded(wait.cursor))
            elif not idle.requests:
                return None
            # Requests stay waiting until a run from a cursor finishes, so only a new one may wake such a run.
            is_new = idle.cursor is None or idle.requests != held.requests
            asked_meanwhile = is_new and bool(idle.requests) and idle.requests[0] <= now
            return self.tasks.with_message(idle, message_id) if delay is not None or asked_meanwhile else idle

        self.tasks.send([self._change_if_held(held, released)], message_id, delay or 0)

    def _record_failure(self, held: TaskRecord, cursor: Task | None, error: Exception) -> int:
        """Returns how often the task has now failed without progress."""
        progressed = _encoded(cursor) not in (None, held.cursor or held.task)
        failures = 1 if progressed else held.failures + 1
        # Other errors can quote users' data, so only their type is shown to operators.
        cause = str(error) if isinstance(error, Refusal | UnknownFormat) else type(error).__name__

        def failed(record: TaskRecord) -> TaskRecord:
            record = replace(record, holder=None, lease_until=0, failures=failures, error=cause)
            record = replace(record, cursor=_encoded(cursor) or record.cursor)
            if failures <= QUICK_RETRIES:
                return record
            # During an outage, retry every minute, so that the work resumes soon after it ends.
            backoff = 0 if isinstance(error, Unavailable) else MINUTE << min(failures - QUICK_RETRIES - 1, 8)
            return replace(
                record, message_id=None, wait_until=self.clock.now() + min(backoff, LONGEST_BACKOFF)
            )

        self._change_if_held(held, failed)
        return failures

    @contextmanager
    def _renewing_lease(self, held: TaskRecord) -> Iterator[None]:
        """The lease is renewed on a thread, because a single step can take minutes."""
        ended = threading.Event()

        def renew() -> None:
            while not ended.wait(LEASE / 3 / SECOND):
                with suppress(Unavailable):  # At worst the task runs twice.
                    self._change_if_held(held, lambda r: replace(r, lease_until=self.clock.wall() + LEASE))

        thread = threading.Thread(target=renew, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def _change_if_held(
        self, held: TaskRecord, edit: Callable[[TaskRecord], TaskRecord | None]
    ) -> TaskRecord | None:
        return self.tasks.store.change(
            held.key, lambda record: edit(record) if record and record.holder == held.holder else record, held
        )

    def _decode(self, kind: str, document: str) -> Task:
        for shape in self.handlers:
            if shape.__struct_config__.tag == kind:
                return msgspec.json.decode(document, type=shape)
        raise UnknownFormat(f"This release has no handler for a {kind!r} task")


def _encoded(cursor: Task | None) -> str | None:
    return None if cursor is None else msgspec.json.encode(cursor).decode()
