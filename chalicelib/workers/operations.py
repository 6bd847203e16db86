"""Each minute, the metrics behind the Redis alarms. ElastiCache's own are by node, and nodes come and go."""

from chalicelib import telemetry
from chalicelib.backends.redis_memory import fullest_percent, shard_memory
from chalicelib.errors import RedisUnavailable
from chalicelib.wiring.services import Services


def report_redis_health(services: Services) -> None:
    try:
        fullest = fullest_percent(shard_memory(services.redis))
    except RedisUnavailable:
        telemetry.count("RedisDown")
        return
    if fullest is not None:
        telemetry.percent("RedisMemory", fullest)


SCHEDULED = (report_redis_health,)
