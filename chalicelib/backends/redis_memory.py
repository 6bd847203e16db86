"""How full each Redis shard is."""

import msgspec

from chalicelib.backends.redis import RedisClient

# A command's own buffers count as used, so Redis refuses a batch a little before its data reaches the limit.
_HEADROOM_SHARE = 0.02
_MOST_HEADROOM_BYTES = 1_000_000


class ShardMemory(msgspec.Struct, frozen=True):
    used_bytes: int
    # 0 where Redis has no limit.
    max_bytes: int
    eviction_policy: str
    # What counts against the limit, which leaves out the buffers for replicas.
    counted_bytes: int

    @property
    def is_full(self) -> bool:
        headroom = min(_HEADROOM_SHARE * self.max_bytes, _MOST_HEADROOM_BYTES)
        return 0 < self.max_bytes <= self.counted_bytes + headroom


def shard_memory(redis: RedisClient) -> list[ShardMemory]:
    return [
        ShardMemory(
            info["used_memory"],
            info["maxmemory"],
            info["maxmemory_policy"],
            info["used_memory"] - info.get("mem_not_counted_for_evict", 0),
        )
        for info in redis.call_primaries("INFO", "memory")
    ]


def is_full(redis: RedisClient) -> bool:
    return any(shard.is_full for shard in shard_memory(redis))


def fullest_percent(shards: list[ShardMemory]) -> float | None:
    """The fullest shard is the first to refuse writes, whatever room the others have."""
    limited = [shard for shard in shards if shard.max_bytes]
    return max((round(100 * shard.used_bytes / shard.max_bytes, 1) for shard in limited), default=None)
