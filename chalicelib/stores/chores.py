"""Messages that wait in DynamoDB until a schedule finds them due and sends them.

A chore is written *before* a change that has more steps, so those steps happen even if the function dies.
"""

import random
import secrets
from collections.abc import Iterable

from chalicelib.clock import SECOND, Clock
from chalicelib.messages import Message, Queue
from chalicelib.stores.dynamo import Item, Table
from chalicelib.stores.queues import Queues, encode_message

_PARTITIONS = 4
_PER_STEP = 500


class Chores:
    def __init__(self, table: Table, queues: Queues, clock: Clock) -> None:
        self._table = table
        self._queues = queues
        self._clock = clock

    def add(self, queue: Queue, messages: Iterable[Message], after_seconds: int = 0) -> None:
        """A message here must be under DynamoDB's 400 KB."""
        due = self._clock.now() + after_seconds * SECOND
        self._table.put_many(
            {
                "pk": f"chore#{random.randrange(_PARTITIONS)}",
                "sk": f"{due:020d}#{secrets.token_hex(8)}",
                "due": due,
                "queue": str(queue),
                "body": encode_message(message).decode(),
            }
            for message in messages
        )

    def send_due(self) -> None:
        now = self._clock.now()
        for partition in range(_PARTITIONS):
            due: list[Item] = []
            for item in self._table.query(f"chore#{partition}"):
                if item["due"] > now:
                    break
                due.append(item)
                if len(due) == _PER_STEP:
                    self._send(due)
                    due = []
            self._send(due)

    def _send(self, items: list[Item]) -> None:
        for queue in Queue:
            self._queues.send_bodies(
                queue, [item["body"].encode() for item in items if item["queue"] == queue]
            )
        self._table.delete_many((item["pk"], item["sk"]) for item in items)
