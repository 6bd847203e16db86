"""The real handlers, run with random crashes, throttling, and delayed or repeated messages."""

import os
import random
import signal
import time
from contextlib import suppress
from functools import partial

from botocore.exceptions import ClientError
from pytest import MonkeyPatch

from chalicelib.backends.queues import Queue
from chalicelib.boards.index.store import arguments
from chalicelib.errors import Unavailable
from tests.support.service import queue_sources

# Far shorter than on AWS, so that a slow batch is also delivered to a second worker while the first is at it.
VISIBILITY_SECONDS = {Queue.TASKS: 12, Queue.BULK: 12}
USUAL_VISIBILITY_SECONDS = 5


def make_unreliable(env, service, rng, function_kind, die, death_rate):
    """DynamoDB throttles and leaves items unprocessed, and the function may die before or after any call."""

    def killable(backend, call):
        def maybe_die():
            if env.should_fail(rng, death_rate, f"{function_kind} killed", f"deaths at {backend} calls"):
                die()

        def wrapped(*arguments, **options):
            maybe_die()
            result = call(*arguments, **options)
            maybe_die()
            return result

        return wrapped

    def unreliable(call_dynamodb, operation, request):
        if env.should_fail(rng, 0.002, "calls throttled"):
            raise ClientError({"Error": {"Code": "ProvisionedThroughputExceededException"}}, operation)
        if not operation.startswith("Batch") or not env.faults_on.value or rng.random() >= 0.1:
            return call_dynamodb(operation, request)
        [(table, work)] = request["RequestItems"].items()
        writing = operation == "BatchWriteItem"
        items = rng.sample(own := work if writing else work["Keys"], len(own))
        done, left = (
            {table: part if writing else work | {"Keys": part}} for part in (items[::2], items[1::2])
        )
        reply = call_dynamodb(operation, {"RequestItems": done})
        if len(items) > 1:
            env.count_fault("batches left unprocessed")
            reply["UnprocessedItems" if writing else "UnprocessedKeys"] = left
        return reply

    aws = service.services.aws
    dynamodb, transactions, sqs = aws.direct("dynamodb"), aws.client("dynamodb"), aws.direct("sqs")
    dynamodb.call = killable("DynamoDB", partial(unreliable, dynamodb.call))
    transactions._make_api_call = killable("DynamoDB", partial(unreliable, transactions._make_api_call))
    sqs.call = killable("SQS", sqs.call)
    service.services.redis.run_all = killable("Redis", service.services.redis.run_all)
    service.services.redis.run_in_order = killable("Redis", service.services.redis.run_in_order)


def run_worker(env, queue, seed, deduplicate):
    rng, service = random.Random(seed), env.new_service()
    if not deduplicate:
        _switch_off_deduplication()

    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    make_unreliable(env, service, rng, "workers", die, death_rate=0.003 if queue is Queue.SCORES else 0.0005)
    sqs, url = service.services.aws.client("sqs"), service.services.queues.url(queue)
    receiving = {
        "QueueUrl": url,
        "MaxNumberOfMessages": queue_sources()[queue].batch_size,
        "VisibilityTimeout": VISIBILITY_SECONDS.get(queue, USUAL_VISIBILITY_SECONDS),
        "WaitTimeSeconds": 1,
    }
    while True:
        messages = _mangled(env, rng, sqs, url, sqs.receive_message(**receiving).get("Messages", []))
        failed = service.deliver(queue, [message["Body"] for message in messages]) if messages else []
        for message in messages:
            own = {"QueueUrl": url, "ReceiptHandle": message["ReceiptHandle"]}
            with suppress(ClientError):  # Another worker has it by now.
                if message["Body"] in failed:
                    sqs.change_message_visibility(**own, VisibilityTimeout=1)
                else:
                    sqs.delete_message(**own)


def run_schedule(env, seed):
    service = env.new_service()
    make_unreliable(env, service, random.Random(seed), "schedules", die=lambda: os._exit(0), death_rate=0.002)
    while True:
        if env.faults_on.value:
            with suppress(Unavailable):
                service.run_schedules()
        time.sleep(3)


def _mangled(env, rng, sqs, url, messages):
    kept = []
    for message in rng.sample(messages, len(messages)):
        roll = rng.random() if env.faults_on.value else 1
        if roll < 0.1:
            env.count_fault("messages delayed")
            sqs.change_message_visibility(
                QueueUrl=url, ReceiptHandle=message["ReceiptHandle"], VisibilityTimeout=2
            )
            continue
        if roll < 0.2:
            env.count_fault("messages duplicated")
            sqs.send_message(QueueUrl=url, MessageBody=message["Body"], DelaySeconds=rng.randrange(3))
        kept.append(message)
    if env.faults_on.value and kept != [message for message in messages if message in kept]:
        env.count_fault("batches reordered")
    return kept


def _switch_off_deduplication():
    """Drops the idempotency records, and with them the id filter. The product has no such switch."""
    patch = MonkeyPatch()  # Unlike an assignment, it fails if the name is gone.
    patch.setattr(arguments, "pack_record", lambda _: b"")
