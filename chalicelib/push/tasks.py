"""The task that checks open sockets each minute."""

import msgspec

from chalicelib.backends.tasks.models import Task


class CheckSockets(Task, frozen=True, tag="live.check"):
    bucket: int = msgspec.field(name="partition")
