"""The task that checks open sockets each minute."""

from chalicelib.backends.queues import Message


class CheckSockets(Message, frozen=True, tag="live.check"):
    partition: int
