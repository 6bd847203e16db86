"""Notices that a Redis node has lost data, at a cost that does not depend on how much it holds.

Each node has one counter, which rises every minute and is then copied to DynamoDB. Replication loses only the
latest writes. So a node whose counter matches its copy still has everything from before the last heartbeat.

Each node is then told the copy's revision. If DynamoDB later has a lower one, the tables were restored from a backup.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from chalicelib.backends.dynamodb import Table
from chalicelib.backends.records import read_revision, revise
from chalicelib.backends.redis import RedisClient, Script
from chalicelib.backends.redis_losses import RedisLosses

_ADVANCE = Script(Path(__file__).parent / "lua/advance_heartbeat.lua").even_if_full
_SET = Script(Path(__file__).parent / "lua/set.lua").even_if_full
_COPY = ("heartbeat", "counters")


class Mismatch(NamedTuple):
    """The hash slots of the nodes whose counter is missing or differs, or of all if Redis is ahead of the tables."""

    slots: set[int]
    is_ahead: bool


@dataclass
class Heartbeat:
    redis: RedisClient
    table: Table
    losses: RedisLosses

    @contextmanager
    def advance(self) -> Iterator[Mismatch]:
        """A counter that does not match is reset only after the block, so it is reported until it is dealt with."""
        nodes = self.redis.key_on_each_node("heartbeat")
        revision_keys = [f"{key}:revision" for key in nodes]
        # Before DynamoDB is read, so that an overlapping check can't make Redis look ahead.
        told = self.redis.get_all(revision_keys)
        revision, document = read_revision(self.table, _COPY)
        expected, is_ahead = _decode(document), any(int(number or 0) > revision for number in told)
        replies = self.redis.run_all([(_ADVANCE, [key], [expected.get(key, 0)]) for key in nodes])
        counters = {key: counter for key, (counter, _) in zip(nodes, replies, strict=True)}
        lost = [key for key, (_, matched) in zip(nodes, replies, strict=True) if not matched]
        # A counter that has no copy yet is new, as after a deployment or a slot move.
        self.losses.check(known_loss=any(key in expected for key in lost))
        yield Mismatch({slot for key in (nodes if is_ahead else lost) for slot in nodes[key]}, is_ahead)
        self.redis.run_all([(_SET, [key], [counters[key]]) for key in lost])

        def copied(document: str) -> str:
            stored = _decode(document)
            return msgspec.json.encode(
                {key: max(n, stored.get(key, 0)) for key, n in counters.items()}
            ).decode()

        revision, _ = revise(self.table, _COPY, copied)
        self.redis.run_all([(_SET, [key], [revision]) for key in revision_keys])


def _decode(document: str) -> dict[str, int]:
    return msgspec.json.decode(document or "{}", type=dict[str, int])
