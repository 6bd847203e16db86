"""How full each Redis shard is."""

import msgspec

from chalicelib.backends.redis import RedisClient


class ShardMemory(msgspec.Struct, frozen=True):
    used_bytes: int
    # 0 where Redis has no limit.
    max_bytes: int
    eviction_policy: str


def shard_memory(redis: RedisClient) -> list[ShardMemory]:
    return [
        ShardMemory(info["used_memory"], info["maxmemory"], info["maxmemory_policy"])
        for info in redis.call_primaries("INFO", "memory")
    ]


def fullest_percent(shards: list[ShardMemory]) -> float | None:
    """The fullest shard is the first to refuse writes, whatever room the others have."""
    limited = [shard for shard in shards if shard.max_bytes]
    return max((round(100 * shard.used_bytes / shard.max_bytes, 1) for shard in limited), default=None)
