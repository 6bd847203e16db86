"""A clock that `/_local/clock` can move, kept in a file that every process of a stack maps into memory."""

import fcntl
import mmap
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chalicelib.clock import Clock

# Longer than any cache lives.
CACHE_JUMP_SECONDS = 24 * 3600

_CALENDAR_SHIFT, _CACHE_SHIFT = range(2)
_FILE_BYTES = 16


class SharedClock(Clock):
    """A change shows in every process at once, and is still there after a restart."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with file.open("a+b") as opened:
            os.ftruncate(opened.fileno(), _FILE_BYTES)
            self._shifts = memoryview(mmap.mmap(opened.fileno(), _FILE_BYTES)).cast("q")

    def now(self) -> int:
        return time.time_ns() // 1000 + self._shifts[_CALENDAR_SHIFT]

    def cache_seconds(self) -> float:
        return time.monotonic() + self._shifts[_CACHE_SHIFT]

    def advance_to(self, instant: int) -> None:
        """Does nothing if the clock is already past it."""
        with self._exclusively():
            self._shifts[_CALENDAR_SHIFT] += max(0, instant - self.now())
        self.expire_caches()

    def expire_caches(self) -> None:
        with self._exclusively():
            self._shifts[_CACHE_SHIFT] += CACHE_JUMP_SECONDS

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        with self._file.open("rb") as opened:
            fcntl.flock(opened, fcntl.LOCK_EX)
            yield
