"""Dead letters: the messages that failed so often that their queue set them aside.

They are moved back one by one. `StartMessageMoveTask` is not used because emulators lack it, and because the
reply must say how many were moved.
"""

import time
from dataclasses import dataclass
from typing import Any

import msgspec

from chalicelib.backends.aws import AwsClients, calling
from chalicelib.backends.queues import Queue, Queues
from chalicelib.clock import SECOND

# Well inside API Gateway's 29 s, with room for the last batch.
REDRIVE_SECONDS = 10

_MESSAGES_PER_CALL = 10


class DeadLetter(msgspec.Struct, frozen=True):
    message_id: str
    sent_at: int
    body: str


@dataclass
class DeadLetters:
    aws: AwsClients
    queues: Queues

    def sample(self, queue: Queue) -> list[DeadLetter]:
        """Up to ten dead letters. They stay in the queue."""
        with calling("SQS"):
            received = self._receive(
                queue, _MESSAGES_PER_CALL, hidden_seconds=0, long_poll=self._has_any(queue)
            )
        letters = {
            found["MessageId"]: DeadLetter(
                found["MessageId"], int(found["Attributes"]["SentTimestamp"]) * SECOND // 1000, found["Body"]
            )
            for found in received
        }
        return sorted(letters.values(), key=lambda letter: letter.sent_at)

    def redrive(self, queue: Queue, limit: int) -> int:
        """Moves up to `limit` back to their queue, and returns how many. A failure can repeat one but not lose it."""
        moved, deadline, long_poll = 0, time.monotonic() + REDRIVE_SECONDS, self._has_any(queue)
        with calling("SQS"):
            sqs = self.aws.client("sqs")
            while moved < limit and time.monotonic() < deadline:
                wanted = min(_MESSAGES_PER_CALL, limit - moved)
                received = self._receive(queue, wanted, hidden_seconds=30, long_poll=long_poll)
                if not received:
                    break
                for found in received:  # Singly, since ten large ones would not fit in a batch.
                    sqs.send_message(QueueUrl=self.queues.url(queue), MessageBody=found["Body"])
                    sqs.delete_message(
                        QueueUrl=self.queues.url(queue, dead=True), ReceiptHandle=found["ReceiptHandle"]
                    )
                moved += len(received)
        return moved

    def _has_any(self, queue: Queue) -> bool:
        return self.queues.depth(queue, dead=True).waiting > 0

    def _receive(self, queue: Queue, most: int, *, hidden_seconds: int, long_poll: bool) -> list[Any]:
        reply = self.aws.client("sqs").receive_message(
            QueueUrl=self.queues.url(queue, dead=True),
            MaxNumberOfMessages=most,
            VisibilityTimeout=hidden_seconds,
            # A short poll samples only some of SQS's servers, and can miss messages.
            WaitTimeSeconds=1 if long_poll else 0,
            MessageSystemAttributeNames=["SentTimestamp"],
        )
        return list(reply.get("Messages", ()))
