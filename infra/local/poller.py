"""Feeds one queue to its function, as a Lambda event source mapping does.

A message is hidden only for a moment, and that is renewed while the function runs. So it comes back within
seconds, not after the minutes of AWS's visibility timeout, whether the function failed or was stopped.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from chalicelib import telemetry
from chalicelib.errors import RedisUnavailable, Unavailable
from chalicelib.messages import Queue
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
    def __init__(self, function: QueueFunction, services: Services, doorbell: Doorbell) -> None:
        self.function = function
        self.doorbell = doorbell
        self.activity = Activity()
        self.queue_url = services.queues.url(function.queue)
        self._services = services
        self._sqs = services.aws.client("sqs")
        self._in_hand: list[Record] = []

    def run(self) -> None:
        stop = StopRequest(self.doorbell)
        threading.Thread(target=self._keep_hidden, daemon=True).start()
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
        self.doorbell.ring()  # The ring that was to wake another poller for its stop may have been heard here.

    def _keep_hidden(self) -> None:
        while True:
            time.sleep(RETRY_SECONDS / 3)
            with suppress(Unavailable), calling("SQS"):  # At worst a message is delivered twice.
                hide = self._sqs.change_message_visibility_batch
                self._for_each(self._in_hand, hide, VisibilityTimeout=RETRY_SECONDS)

    def _for_each(self, records: list[Record], batch_call: Callable[..., Any], **fields: int) -> None:
        entries = [
            {"Id": str(index), "ReceiptHandle": record["receiptHandle"], **fields}
            for index, record in enumerate(records)
        ]
        for start in range(0, len(entries), _MESSAGES_PER_CALL):
            batch_call(QueueUrl=self.queue_url, Entries=entries[start : start + _MESSAGES_PER_CALL])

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
            self._in_hand = records
            try:
                failed = reported_failures(self.function.invoke({"Records": records}), everything)
            except FunctionFailed:
                failed = everything
            self._in_hand = []
            handled = [record for record in records if record["messageId"] not in failed]
            self._for_each(handled, self._sqs.delete_message_batch)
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


def pollers_for(function: QueueFunction, services: Services) -> list[Poller]:
    """The fan-out spends half its time waiting for the emulator, so two of it keep the emulator busy."""
    doorbell = Doorbell()
    return [Poller(function, services, doorbell) for _ in range(2 if function.queue is Queue.SCORES else 1)]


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
