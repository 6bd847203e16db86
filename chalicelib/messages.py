"""The queues, and what every message on them has in common."""

from enum import StrEnum

import msgspec

MESSAGE_FORMAT = 1


class Queue(StrEnum):
    SCORES = "scores"
    FEED = "feed"
    TASKS = "tasks"
    PUSHES = "pushes"


class Message(msgspec.Struct, frozen=True, kw_only=True, tag_field="type"):
    """A subclass names its `tag`. Tags and fields are a stored format."""

    v: int = MESSAGE_FORMAT
