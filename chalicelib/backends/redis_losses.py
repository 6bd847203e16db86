"""When Redis may last have lost writes, including those that have no receipt and came after the last heartbeat.

A primary gets a new replication id when it restarts or is promoted, and keeps it otherwise. A reconnection would be a
worse sign: a healthy Redis closes idle connections, and a new function never had one.
"""

import hashlib
from dataclasses import dataclass

import msgspec

from chalicelib.backends.dynamodb import Table
from chalicelib.backends.records import revise
from chalicelib.backends.redis import RedisClient
from chalicelib.clock import Clock

_KEY = ("heartbeat", "primaries")


class _Seen(msgspec.Struct, frozen=True):
    # Of the primaries' replication ids.
    digest: str
    loss_noticed_at: int = 0
    v: int = 1


_decode = msgspec.json.Decoder(_Seen).decode


@dataclass
class RedisLosses:
    redis: RedisClient
    table: Table
    clock: Clock

    def check(self, *, known_loss: bool = False) -> int:
        """Records a loss if a primary has changed. Returns the real time at which the latest was noticed, or 0."""
        ids = sorted(str(info["master_replid"]) for info in self.redis.call_primaries("INFO", "replication"))
        digest = hashlib.blake2b(",".join(ids).encode(), digest_size=16).hexdigest()

        def updated(document: str) -> str:
            seen = _decode(document) if document else _Seen(digest)
            if known_loss or seen.digest != digest:
                seen = _Seen(digest, max(seen.loss_noticed_at, self.clock.wall()))
            return msgspec.json.encode(seen).decode()

        return _decode(revise(self.table, _KEY, updated)[1]).loss_noticed_at
