"""Notices that a Redis node has lost data, at a cost that does not depend on how much it holds.

Each node has one counter, which rises every minute and is then copied to DynamoDB. Replication loses only the
latest writes. So a node whose counter matches its copy still has everything from before the last heartbeat.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from chalicelib.backends.dynamodb import Table
from chalicelib.backends.records import read_revision, revise
from chalicelib.backends.redis import RedisClient, Script

_ADVANCE = Script(Path(__file__).parent / "lua/advance_heartbeat.lua")
_COPY = ("heartbeat", "counters")


@dataclass
class Heartbeat:
    redis: RedisClient
    table: Table

    @contextmanager
    def advance(self) -> Iterator[set[int]]:
        """Yields the hash slots of nodes whose counter is missing, behind or ahead.

        Their counters are reset only after the block, so a loss is reported until it has been dealt with.
        """
        nodes = self.redis.key_on_each_node("heartbeat")
        expected = _decode(read_revision(self.table, _COPY)[1])
        replies = self.redis.run_all([(_ADVANCE, [key], [expected.get(key, 0)]) for key in nodes])
        counters = {key: counter for key, (counter, _) in zip(nodes, replies, strict=True)}
        lost = [key for key, (_, matched) in zip(nodes, replies, strict=True) if not matched]
        yield {slot for key in lost for slot in nodes[key]}
        self.redis.call_all([("SET", key, counters[key]) for key in lost])

        def copied(document: str) -> str:
            stored = _decode(document)
            return msgspec.json.encode(
                {key: max(n, stored.get(key, 0)) for key, n in counters.items()}
            ).decode()

        revise(self.table, _COPY, copied)


def _decode(document: str) -> dict[str, int]:
    return msgspec.json.decode(document or "{}", type=dict[str, int])
