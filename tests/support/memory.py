"""Limits on the memory of the tests' Redis."""

from contextlib import contextmanager
from types import SimpleNamespace

from redis import Redis


@contextmanager
def memory_limit(redis_server, limit):
    """On a cluster, each node gets this limit."""
    nodes = getattr(redis_server, "nodes", [redis_server])
    for node in nodes:
        node.client.config_set("maxmemory", limit)
    try:
        yield
    finally:
        for node in nodes:
            node.client.config_set("maxmemory", 0)


def used_memory(redis_server):
    return redis_server.client.info("memory")["used_memory"]


def full(redis_server):
    """Nothing that is freed meanwhile makes room."""
    return memory_limit(redis_server, 1)


@contextmanager
def stack_full(stack):
    """`full`, for the Redis of a running stack."""
    with (
        Redis.from_url(stack.environment["RANKLINE_REDIS_URL"]) as client,
        full(SimpleNamespace(client=client)),
    ):
        yield


def age_keys(redis_server, seconds):
    """Brings every key's expiry that much nearer, since Redis does not follow the tests' clock."""
    for node in getattr(redis_server, "nodes", [redis_server]):
        for key in node.client.scan_iter(count=1000):
            if (left := node.client.pttl(key)) >= 0:
                node.client.pexpire(key, left - seconds * 1000)
