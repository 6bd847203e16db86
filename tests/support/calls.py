"""Counts the calls that the service makes to AWS and Redis."""

from collections import Counter
from contextlib import contextmanager


@contextmanager
def counting_calls(service, redis_server):
    """Yields a counter by operation, which is complete when the block ends."""
    calls, event = Counter(), "before-call.*.*"
    clients = [service.services.aws.client(name) for name in ("dynamodb", "s3", "sqs", "sns")]

    def count(model, **_):
        calls[model.name] += 1

    redis_server.client.config_resetstat()
    for client in clients:
        client.meta.events.register(event, count)
    try:
        yield calls
    finally:
        for client in clients:
            client.meta.events.unregister(event, count)
    calls.update({name: stats["calls"] for name, stats in redis_server.client.info("commandstats").items()})
