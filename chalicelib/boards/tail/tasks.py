"""The tasks that move entries to a tail, and that delete one."""

import msgspec

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task
from chalicelib.boards.model.board import Layout
from chalicelib.boards.tail.models import TailShard


class EvictTail(Task, frozen=True, tag="tend-tail"):
    queue = Queue.BULK
    shard: TailShard = msgspec.field(name="part")


class PurgeTail(Task, frozen=True, tag="purge-tail"):
    layout: Layout
    # `None` for all of the layout's rankings.
    ranking: str | None
    # Set for the second pass, which catches a shard that an evictor opened during the first.
    last: bool


class PurgeTailShard(Task, frozen=True, tag="purge-tail-part"):
    queue = Queue.BULK
    shard: TailShard = msgspec.field(name="part")
    last: bool
