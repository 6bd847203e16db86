"""After a restore of the tables, deletes Redis's copies of items. A copy is otherwise replaced only by a newer one."""

from collections.abc import Callable
from dataclasses import dataclass

from chalicelib.backends.queues import Queue
from chalicelib.backends.redis import KEY_PREFIX, RedisClient, ScanPosition
from chalicelib.backends.tasks.models import Steps, Task


class DropCopies(Task, frozen=True, tag="drop-copies"):
    queue = Queue.BULK
    # The cursor.
    position: ScanPosition | None = None


@dataclass
class CopyDropper:
    redis: RedisClient
    prefixes: tuple[str, ...]
    on_dropped: Callable[[], None]

    def drop(self, task: DropCopies) -> Steps:
        prefixes = tuple(prefix.encode() for prefix in self.prefixes)
        for keys, position in self.redis.scan(f"{KEY_PREFIX}*", task.position):
            self.redis.call_all([("UNLINK", key) for key in keys if key.startswith(prefixes)])
            self.on_dropped()
            if position:
                yield DropCopies(position)
