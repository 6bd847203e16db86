"""Feeds one queue to its function, as a Lambda event source mapping does.

Each queue has one poller, which takes one batch at a time. So a message needs no long visibility timeout to keep
it from a rival, and a short one serves as the delay before a retry, whether the function failed or was stopped.
"""

from typing import Any

from chalicelib import telemetry
from chalicelib.errors import RedisUnavailable, Unavailable
from chalicelib.stores.aws import calling
from chalicelib.wiring.services import Services
from infra.local.environment import ACCOUNT, REGION
from infra.local.functions import FunctionFailed, QueueFunction
from infra.local.signalling import Activity, Doorbell, StopRequest

RETRY_SECONDS = 2
# For retries, delayed messages and senders outside the stack, none of which ring the doorbell.
IDLE_POLL_SECONDS = 1

_MESSAGES_PER_CALL = 10

Record = dict[str, Any]


class Poller:
    def __init__(self, function: QueueFunction, services: Services) -> None:
        self.function = function
        self.doorbell = Doorbell()
        self.activity = Activity()
        self.queue_url = services.queues.url(function.queue)
        self._services = services
        self._sqs = services.aws.client("sqs")

    def run(self) -> None:
        stop = StopRequest(self.doorbell)
        while not stop.made:
            try:
                with calling("SQS"):
                    records = self._receive()
                    failed = self._deliver(records) if records else set()
            except Unavailable as outage:
                telemetry.logger.warning(outage.message, extra={"cause": repr(outage.__cause__)})
                records, failed = [], set()
            # On AWS the retries span half an hour. These would all be spent in the first seconds of an outage.
            while failed and not stop.made and not redis_answers(self._services):
                self.doorbell.wait(IDLE_POLL_SECONDS / 4)
            if len(records) < self.function.batch_size:
                self.doorbell.wait(IDLE_POLL_SECONDS)

    def _receive(self) -> list[Record]:
        messages: dict[str, Any] = {}
        while wanted := min(_MESSAGES_PER_CALL, self.function.batch_size - len(messages)):
            received = self._sqs.receive_message(
                QueueUrl=self.queue_url,
                MaxNumberOfMessages=wanted,
                VisibilityTimeout=RETRY_SECONDS,
                MessageSystemAttributeNames=["All"],
            ).get("Messages", [])
            messages |= {message["MessageId"]: message for message in received}
            if len(received) < wanted:
                break
        return [self._record(message) for message in messages.values()]

    def _deliver(self, records: list[Record]) -> set[str]:
        """Deletes the messages that the function handled, and returns the ids of the others."""
        with self.activity.working():
            everything = {record["messageId"] for record in records}
            try:
                failed = reported_failures(self.function.invoke({"Records": records}), everything)
            except FunctionFailed:
                failed = everything
            handled = [
                {"Id": str(index), "ReceiptHandle": record["receiptHandle"]}
                for index, record in enumerate(records)
                if record["messageId"] not in failed
            ]
            for start in range(0, len(handled), _MESSAGES_PER_CALL):
                entries = handled[start : start + _MESSAGES_PER_CALL]
                self._sqs.delete_message_batch(QueueUrl=self.queue_url, Entries=entries)
        return failed

    def _record(self, message: dict[str, Any]) -> Record:
        return {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message.get("Attributes", {}),
            "messageAttributes": {},
            "md5OfBody": message["MD5OfBody"],
            "eventSource": "aws:sqs",
            "eventSourceARN": f"arn:aws:sqs:{REGION}:{ACCOUNT}:{self.queue_url.rpartition('/')[2]}",
            "awsRegion": REGION,
        }


def reported_failures(report: Any, delivered: set[str]) -> set[str]:
    """Lambda's rule: no report means success, and one that it cannot follow fails the whole batch."""
    try:
        failed = {failure["itemIdentifier"] for failure in (report or {}).get("batchItemFailures") or ()}
    except (AttributeError, KeyError, TypeError):
        return delivered
    return failed if failed <= delivered else delivered


def ring_after_sending(sqs: Any, pollers: list[Poller]) -> None:
    """The emulator's long poll looks for messages only every 100 ms, so senders wake the poller themselves."""
    doorbells = {poller.queue_url: poller.doorbell for poller in pollers}

    def remember(params: dict[str, Any], context: dict[str, Any], **_: Any) -> None:
        context["doorbell"] = doorbells.get(params["QueueUrl"])

    def ring(context: dict[str, Any], **_: Any) -> None:
        if context["doorbell"]:
            context["doorbell"].ring()

    for operation in ("SendMessage", "SendMessageBatch"):
        sqs.meta.events.register(f"before-parameter-build.sqs.{operation}", remember)
        sqs.meta.events.register(f"after-call.sqs.{operation}", ring)


def redis_answers(services: Services) -> bool:
    try:
        services.redis.call("PING")
    except RedisUnavailable:
        return False
    return True
