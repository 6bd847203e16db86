"""Messages that wait in DynamoDB until a schedule finds them due and sends them.

A chore is written *before* a change that has more steps, so those steps happen even if the function dies.
"""

import random
import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from chalicelib.backends.dynamodb import Item, Table
from chalicelib.backends.queues import Message, Queue, Queues, encode_message
from chalicelib.clock import SECOND, Clock

_PARTITIONS = 4
_PER_STEP = 500


@dataclass
class Chores:
    table: Table
    queues: Queues
    clock: Clock

    def add(self, queue: Queue, messages: Iterable[Message], after_seconds: int = 0) -> None:
        """A message here must be under DynamoDB's 400 KB."""
        due = self.clock.now() + after_seconds * SECOND
        self.table.put_many(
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
        now = self.clock.now()
        for partition in range(_PARTITIONS):
            due: list[Item] = []
            for item in self.table.query(f"chore#{partition}"):
                if item["due"] > now:
                    break
                due.append(item)
                if len(due) == _PER_STEP:
                    self._send(due)
                    due = []
            self._send(due)

    def _send(self, items: list[Item]) -> None:
        for queue in Queue:
            self.queues.send_bodies(
                queue, [item["body"].encode() for item in items if item["queue"] == queue]
            )
        self.table.delete_many((item["pk"], item["sk"]) for item in items)
