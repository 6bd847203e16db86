"""The task that checks open sockets each minute."""

from chalicelib.backends.tasks.models import Task


class CheckSockets(Task, frozen=True, tag="live.check"):
    partition: int
