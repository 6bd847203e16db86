"""Time. Instants are whole microseconds since 1970, UTC."""

import time
from datetime import UTC, datetime, timedelta
from typing import Any

from cachetools import TTLCache

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


class Clock:
    """Calendar time and real time are separate, so that the local stack can jump ahead without expiring leases."""

    def now(self) -> int:
        """The service's calendar time, which dates scores and decides periods."""
        return time.time_ns() // 1000

    def wall(self) -> int:
        """Real time, for leases, idempotency keys and tokens."""
        return time.time_ns() // 1000

    def cache_seconds(self) -> float:
        """Ages in-process caches. Only differences have meaning."""
        return time.monotonic()

    def cache(self, seconds: float, size: int) -> TTLCache[Any, Any]:
        """An in-process cache that ages by this clock. A function can lose it at any time."""
        return TTLCache(size, seconds, timer=lambda: self.cache_seconds())


def next_multiple(instant: int, step: int) -> int:
    """Functions that round a task's time alike ask for the same run, so the task's item is written once."""
    return -(-instant // step) * step


def to_datetime(instant: int) -> datetime:
    return _EPOCH + timedelta(microseconds=instant)


def to_instant(moment: datetime) -> int:
    return (moment - _EPOCH) // _TICK
