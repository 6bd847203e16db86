"""A small in-process cache. A function may lose it at any time, so nothing depends on its content."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from chalicelib.clock import Clock

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class ExpiringCache(Generic[K, V]):
    def __init__(self, clock: Clock, seconds: float, capacity: int) -> None:
        self._clock = clock
        self._seconds = seconds
        self._capacity = capacity
        self._entries: dict[K, tuple[float, V]] = {}

    def get(self, key: K) -> V | None:
        entry = self._entries.get(key)
        return entry[1] if entry and self._clock.cache_seconds() < entry[0] else None

    def put(self, key: K, value: V, read_at: float) -> None:
        """`read_at` is `cache_seconds()` from before the value was read: a slow read gets no longer life."""
        if len(self._entries) >= self._capacity:
            self._entries.clear()
        self._entries[key] = (read_at + self._seconds, value)

    def drop(self, key: K) -> None:
        self._entries.pop(key, None)
