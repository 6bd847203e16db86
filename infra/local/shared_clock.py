"""A clock that `/_local/clock` can move, kept in a file that every process of a stack maps into memory."""

import fcntl
import mmap
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chalicelib.clock import Clock

# Longer than any cache's lifetime.
CACHE_JUMP_SECONDS = 24 * 3600

_CALENDAR_OFFSET, _CACHE_OFFSET = range(2)
_FILE_BYTES = 16


class SharedClock(Clock):
    """A change shows in every process at once, and is still there after a restart."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with file.open("a+b") as opened:
            os.ftruncate(opened.fileno(), _FILE_BYTES)
            self._offsets = memoryview(mmap.mmap(opened.fileno(), _FILE_BYTES)).cast("q")

    def now(self) -> int:
        return time.time_ns() // 1000 + self._offsets[_CALENDAR_OFFSET]

    def cache_seconds(self) -> float:
        return time.monotonic() + self._offsets[_CACHE_OFFSET]

    def advance_to(self, instant: int) -> None:
        """Never moves the clock back."""
        with self._locked():
            self._offsets[_CALENDAR_OFFSET] += max(0, instant - self.now())
        self.expire_caches()

    def expire_caches(self) -> None:
        with self._locked():
            self._offsets[_CACHE_OFFSET] += CACHE_JUMP_SECONDS

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._file.open("rb") as opened:
            fcntl.flock(opened, fcntl.LOCK_EX)
            yield
