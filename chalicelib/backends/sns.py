"""Publishing to SNS. A call returns only when SNS has every message."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from chalicelib.backends.aws import AwsClients, calling
from chalicelib.errors import Unavailable

# SNS takes 256 KiB, for one message or for a whole batch, attributes included.
MAX_CALL_BYTES = 250_000

_MESSAGES_PER_CALL = 10


@dataclass
class Topic:
    aws: AwsClients
    arn: str

    def publish(self, messages: Sequence[tuple[str, bytes]]) -> None:
        """Each is a type, which subscribers can filter on, and a JSON body."""
        for entries in _in_calls(messages):
            with calling("SNS"):
                reply = self.aws.client("sns").publish_batch(
                    TopicArn=self.arn, PublishBatchRequestEntries=entries
                )
            if reply.get("Failed"):  # A 200 can hold failures.
                raise Unavailable("SNS did not take every message; try again")


def _in_calls(messages: Sequence[tuple[str, bytes]]) -> Iterator[list[dict[str, Any]]]:
    call: list[dict[str, Any]] = []
    size = 0
    for kind, body in messages:
        # Valid in JSON and in an id, but a subscribed SQS queue refuses these two unless they are escaped.
        body = body.replace("\ufffe".encode(), rb"\ufffe").replace("\uffff".encode(), rb"\uffff")
        if call and (len(call) == _MESSAGES_PER_CALL or size + len(body) > MAX_CALL_BYTES):
            yield call
            call, size = [], 0
        attributes = {"type": {"DataType": "String", "StringValue": kind}}
        call.append({"Id": str(len(call)), "Message": body.decode(), "MessageAttributes": attributes})
        size += len(body)
    if call:
        yield call
