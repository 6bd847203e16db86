"""Runs a batch of SQS records and reports failures per record, so that one bad message harms no other."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from chalicelib import telemetry
from chalicelib.backends.queues import MESSAGE_FORMAT, Message
from chalicelib.errors import Unavailable, UnknownFormat
from chalicelib.wiring.services import Services, current_services

M = TypeVar("M", bound=Message)
Record = Mapping[str, Any]
BatchReport = dict[str, list[dict[str, str]]]
Handlers = Mapping[type[Any], Callable[[Services, Any], None]]
Scheduled = list[Callable[[Services], None]]


class _Envelope(msgspec.Struct):
    type: str
    v: int


def consume_each(event: Any, handlers: Handlers) -> BatchReport:
    """Hands each message to the handler of its type."""
    with telemetry.invocation(event.context.aws_request_id):
        messages, failed = _decode(event.to_dict()["Records"], handlers)
        for record_id, message in messages.items():
            if _attempt(handlers[type(message)], message, message) is not None:
                failed.append(record_id)
        return _report(failed)


def consume_together(event: Any, shape: type[M], handle: Callable[[Services, list[M]], None]) -> BatchReport:
    """Hands over all messages at once, so that they share their round trips. `handle` must be idempotent.

    If that fails, each is tried alone to find the one at fault, unless a dependency is down.
    """
    with telemetry.invocation(event.context.aws_request_id):
        messages, failed = _decode(event.to_dict()["Records"], [shape])
        batch = list(messages.values())
        error = _attempt(handle, batch, batch[0]) if batch else None
        if error is not None:
            retry_alone = len(batch) > 1 and not isinstance(error, Unavailable)
            failed += [
                record_id
                for record_id, message in messages.items()
                if not retry_alone or _attempt(handle, [message], message) is not None
            ]
        return _report(failed)


def _decode(records: list[Record], shapes: Iterable[type[Any]]) -> tuple[dict[str, Any], list[str]]:
    by_tag = {shape.__struct_config__.tag: shape for shape in shapes}
    messages, failed = {}, []
    for record in records:
        if sent := record.get("attributes", {}).get("SentTimestamp"):
            telemetry.milliseconds("QueueLag", max(0.0, time.time() * 1000 - int(sent)))
        try:
            envelope = msgspec.json.decode(record["body"], type=_Envelope)
            if envelope.v > MESSAGE_FORMAT or envelope.type not in by_tag:
                raise UnknownFormat(f"This release reads no {envelope.type!r} message of format {envelope.v}")
            messages[record["messageId"]] = msgspec.json.decode(record["body"], type=by_tag[envelope.type])
        except (msgspec.DecodeError, RecursionError, UnknownFormat):
            telemetry.logger.exception("A message is unreadable", extra={"message_id": record["messageId"]})
            failed.append(record["messageId"])
    telemetry.count("Messages", len(records))
    return messages, failed


def _attempt(handle: Callable[[Services, Any], None], work: Any, sample: Message) -> Exception | None:
    operation = str(sample.__struct_config__.tag)
    try:
        with telemetry.timed("ProcessingLatency", operation):
            handle(current_services(), work)
    except Exception as error:  # noqa: BLE001 - logged, and reported to SQS, which delivers it again
        telemetry.logger.error("A message failed", exc_info=error, extra={"operation": operation})
        return error
    return None


def _report(failed: list[str]) -> BatchReport:
    if failed:
        telemetry.count("FailedMessages", len(failed))
    return {"batchItemFailures": [{"itemIdentifier": record_id} for record_id in failed]}
