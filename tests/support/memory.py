"""Limits on the memory of the tests' Redis."""

from contextlib import contextmanager


@contextmanager
def memory_limit(redis_server, limit):
    redis_server.client.config_set("maxmemory", limit)
    try:
        yield
    finally:
        redis_server.client.config_set("maxmemory", 0)


def used_memory(redis_server):
    return redis_server.client.info("memory")["used_memory"]


def full(redis_server):
    """Nothing that is freed meanwhile makes room."""
    return memory_limit(redis_server, 1)
