"""The queues, their messages, and sending to SQS. A send returns only when SQS has every message."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import msgspec

from chalicelib.backends.aws import AwsClients, calling
from chalicelib.errors import TooLarge, Unavailable

MESSAGE_FORMAT = 1


class Queue(StrEnum):
    SCORES = "scores"
    FEED = "feed"
    TASKS = "tasks"
    PUSHES = "pushes"


class Message(msgspec.Struct, frozen=True, kw_only=True, tag_field="type"):
    """A subclass names its `tag`. Tags and fields are a stored format."""

    v: int = MESSAGE_FORMAT


# SQS takes 1 MiB, for one message or for a whole batch of them.
MAX_MESSAGE_BYTES = 1_000_000
DEAD_LETTER_SUFFIX = "-dead"

_MESSAGES_PER_CALL = 10
_ATTEMPTS = 3


class Depth(msgspec.Struct, frozen=True):
    waiting: int
    in_flight: int
    delayed: int

    @property
    def total(self) -> int:
        return self.waiting + self.in_flight + self.delayed


@dataclass
class Queues:
    aws: AwsClients
    url_prefix: str

    def url(self, queue: Queue, *, dead: bool = False) -> str:
        return f"{self.url_prefix}{queue}{DEAD_LETTER_SUFFIX if dead else ''}"

    def send(self, queue: Queue, messages: Iterable[Message], delay_seconds: int = 0) -> None:
        self.send_bodies(queue, [encode_message(message) for message in messages], delay_seconds)

    def send_bodies(self, queue: Queue, bodies: list[bytes], delay_seconds: int = 0) -> None:
        for call in _in_calls(bodies):
            self._send_call(queue, call, delay_seconds)

    def depth(self, queue: Queue, *, dead: bool = False) -> Depth:
        """SQS's own estimate, which can be a minute old."""
        names = [f"ApproximateNumberOfMessages{state}" for state in ("", "NotVisible", "Delayed")]
        with calling("SQS"):
            reply = self.aws.client("sqs").get_queue_attributes(
                QueueUrl=self.url(queue, dead=dead), AttributeNames=names
            )
        return Depth(*(int(reply["Attributes"].get(name, 0)) for name in names))

    def _send_call(self, queue: Queue, bodies: list[bytes], delay_seconds: int) -> None:
        entries = [
            {"Id": str(index), "MessageBody": body.decode(), "DelaySeconds": delay_seconds}
            for index, body in enumerate(bodies)
        ]
        for _ in range(_ATTEMPTS):
            with calling("SQS"):
                reply = self.aws.client("sqs").send_message_batch(QueueUrl=self.url(queue), Entries=entries)
            failed = {failure["Id"] for failure in reply.get("Failed", ())}  # A 200 can hold failures.
            entries = [entry for entry in entries if entry["Id"] in failed]
            if not entries:
                return
        raise Unavailable("SQS did not take every message; try again")


def encode_message(message: Message) -> bytes:
    body = msgspec.json.encode(message)
    # Valid in JSON and in an id, but SQS refuses these two characters unless they are escaped.
    body = body.replace("\ufffe".encode(), rb"\ufffe").replace("\uffff".encode(), rb"\uffff")
    if len(body) > MAX_MESSAGE_BYTES:
        raise TooLarge(f"The request does not fit in a queue message of {MAX_MESSAGE_BYTES} bytes")
    return body


def _in_calls(bodies: list[bytes]) -> Iterator[list[bytes]]:
    call: list[bytes] = []
    for body in bodies:
        if len(call) == _MESSAGES_PER_CALL or sum(map(len, call)) + len(body) > MAX_MESSAGE_BYTES:
            yield call
            call = []
        call.append(body)
    if call:
        yield call
