"""The connection to Redis, a single server or a cluster, and the running of Lua scripts on it."""

import hashlib
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from redis import Redis, RedisCluster
from redis.backoff import ConstantBackoff, NoBackoff
from redis.exceptions import NoScriptError, RedisClusterException, RedisError
from redis.exceptions import TimeoutError as RedisTimeout
from redis.retry import Retry

from chalicelib.errors import RedisUnavailable

# The format version of every key.
KEY_PREFIX = "r1:"
CONNECT_SECONDS = 0.5
REPLY_SECONDS = 2.0
# After a timeout, calls fail at once for this long: a request waits for a silent Redis once, not at every step.
REST_SECONDS = 1.0

Argument = bytes | str | int | memoryview
Command = Sequence[Argument]

_LUA = Path(__file__).parent / "lua"
_FAILURES = (RedisError, RedisClusterException, OSError)


class Script:
    """The named files of `lua/`, joined: shared functions first, then one atomic operation."""

    def __init__(self, *names: str) -> None:
        self._names = names

    @cached_property
    def source(self) -> bytes:
        return b"\n".join((_LUA / f"{name}.lua").read_bytes() for name in self._names)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


# A script with its keys, which share one hash tag, and its arguments.
ScriptCall = tuple[Script, Sequence[Argument], Sequence[Argument]]


class RedisLink:
    """Raises `RedisUnavailable` for every failure. A cluster may resend, so commands must be idempotent."""

    def __init__(self, url: str, *, cluster: bool, password: Callable[[], str | None]) -> None:
        self._url = url
        self._cluster = cluster
        self._password = password
        self._resting_until = 0.0

    def call(self, *command: Argument) -> Any:
        return self._pipelined([command])[0]

    def call_primaries(self, *command: Argument) -> list[Any]:
        """The reply of each shard's primary."""
        if not self._cluster:
            return [self.call(*command)]
        try:
            nodes = self._client.get_primaries()
            return [self._client.execute_command(*command, target_nodes=node) for node in nodes]
        except _FAILURES as error:
            raise _unavailable() from error

    def call_all(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip to each node, with the nodes working side by side."""
        return _without_failures(self._pipelined(commands))

    def get_all(self, keys: Sequence[str | bytes]) -> list[bytes | None]:
        """`MGET` for keys of any slots."""
        if not keys:
            return []
        if self._cluster:
            return self.call_all([("GET", key) for key in keys])
        values: list[bytes | None] = self.call("MGET", *keys)
        return values

    def run(self, script: Script, keys: Sequence[Argument], arguments: Sequence[Argument]) -> Any:
        return self.run_all([(script, keys, arguments)])[0]

    def run_all(self, calls: Sequence[ScriptCall]) -> list[Any]:
        replies = self._pipelined([("EVALSHA", s.digest, len(keys), *keys, *args) for s, keys, args in calls])
        # A restart or a failover forgets scripts. EVAL runs one and teaches it to the node.
        forgotten = [index for index, reply in enumerate(replies) if isinstance(reply, NoScriptError)]
        if forgotten:
            again = [calls[index] for index in forgotten]
            retried = self._pipelined(
                [("EVAL", s.source, len(keys), *keys, *args) for s, keys, args in again]
            )
            for index, reply in zip(forgotten, retried, strict=True):
                replies[index] = reply
        return _without_failures(replies)

    def _pipelined(self, commands: Sequence[Command]) -> list[Any]:
        if not commands:
            return []
        if time.monotonic() < self._resting_until:
            raise _unavailable()
        try:
            if len(commands) == 1:
                return [self._client.execute_command(*commands[0])]
            pipeline = self._client.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command)
            return list(pipeline.execute(raise_on_error=False))
        except NoScriptError as error:
            return [error] * len(commands)
        except _FAILURES as error:
            if isinstance(error, RedisTimeout):
                self._resting_until = time.monotonic() + REST_SECONDS
            raise _unavailable() from error

    @cached_property
    def _client(self) -> Any:
        options: dict[str, Any] = {
            "socket_connect_timeout": CONNECT_SECONDS,
            "socket_timeout": REPLY_SECONDS,
            "protocol": 2,
        }
        if password := self._password():
            options["password"] = password
        if self._cluster:  # Retries are how a cluster client learns of a failover.
            return RedisCluster.from_url(self._url, retry=Retry(ConstantBackoff(0.05), 2), **options)
        return Redis.from_url(self._url, retry=Retry(NoBackoff(), 0), **options)


def _without_failures(replies: list[Any]) -> list[Any]:
    for reply in replies:
        if isinstance(reply, Exception):
            raise _unavailable() from reply
    return replies


def _unavailable() -> RedisUnavailable:
    return RedisUnavailable("Redis is not answering; try again")
