"""A task, what its handler can ask for, and what is stored about it."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import ClassVar, TypeVar

import msgspec

from chalicelib.backends.queues import Message, Queue

# Delays in seconds, for a task that is stored before a change and must not run until the change has been made.
AFTER_REQUEST = 30
AFTER_ANY_FUNCTION = 20 * 60


class Task(Message, frozen=True):
    """A subclass names its `tag`. Tasks with equal fields have the same key, and so are the same task."""

    # Long work sets `Queue.BULK`, so that it never holds up locks, bans and closing.
    queue: ClassVar[Queue] = Queue.TASKS

    @property
    def key(self) -> str:
        return f"{self.kind}:{blake2b(msgspec.json.encode(self), digest_size=16).hexdigest()}"


T = TypeVar("T", bound=Task)

# A long handler is a generator. After each step it yields its cursor: the task that would do the rest.
Steps = Iterator[Task]


class RetryLater(Exception):
    """Raised by a handler that must wait for something. It does not count as a failure."""

    def __init__(self, seconds: int | None = None, cursor: Task | None = None) -> None:
        """By default the task starts again from its beginning, at the next minute's schedule."""
        self.seconds = seconds
        self.cursor = cursor


class SendDue(Task, frozen=True, tag="tasks.send-due"):
    """Sends the due tasks of a partition that has too many for the schedule."""

    partition: int
    after: tuple[str, str] | None = None


class RunTask(Message, frozen=True, tag="task"):
    """The queue message that starts a stored task. Only the task's latest message is acted on."""

    key: str
    message_id: str

    @property
    def kind(self) -> str:
        return kind_of(self.key)


class TaskRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    key: str
    queue: Queue
    task: str
    # Random and new at every write, because a record can be deleted and created again.
    revision: str = ""
    # The times at which the task was asked to run, earliest first. One run serves all those that have passed.
    requests: tuple[int, ...] = ()
    # Set while a run is unfinished: the time at which it was due, and its latest cursor.
    started: int | None = None
    cursor: str | None = None
    # The latest message, and the real time at which it was sent.
    message_id: str | None = None
    sent_at: int = 0
    # No message is sent before this time.
    wait_until: int = 0
    # The function that is running the task. Its lease is in real time, which the local stack never moves.
    holder: str | None = None
    lease_until: int = 0
    # Failed attempts since the task last made progress, and the cause of the latest.
    failures: int = 0
    error: str | None = None

    @property
    def due(self) -> int:
        return self.requests[0] if self.started is None else self.started

    def task_of_type(self, shape: type[T]) -> T | None:
        return (
            msgspec.json.decode(self.task, type=shape)
            if kind_of(self.key) == shape.__struct_config__.tag
            else None
        )


def kind_of(key: str) -> str:
    return key.rpartition(":")[0]
