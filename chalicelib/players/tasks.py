"""The tasks that copy players to Redis."""

from chalicelib.backends.queues import Message


class CopyPlayer(Message, frozen=True, tag="copy-player"):
    digest: bytes


class CopyPlayers(Message, frozen=True, tag="copy-players"):
    partitions: list[int]
    attempt: str
    after: str | None = None
