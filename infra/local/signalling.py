"""How the stack's processes wake and watch one another. Create these before forking."""

import ctypes
import mmap
import os
import select
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Wakeup:
    """Any process may notify, and one waiter wakes. Notifications wait in a pipe, and several count as one."""

    def __init__(self) -> None:
        self._reader, self._writer = os.pipe()
        os.set_blocking(self._reader, False)
        os.set_blocking(self._writer, False)

    def notify(self) -> None:
        with suppress(BlockingIOError):  # The pipe is full, so a notification is already waiting.
            os.write(self._writer, b"!")

    def wait(self, seconds: float) -> bool:
        """False if the time ran out."""
        deadline = time.monotonic() + seconds
        while select.select([self._reader], [], [], max(0, deadline - time.monotonic()))[0]:
            with suppress(BlockingIOError):  # Another waiter read it first.
                return bool(os.read(self._reader, 65536))
        return False


def shared_integer() -> ctypes.c_int64:
    """One process writes its `value`, and any may read it."""
    return ctypes.c_int64.from_buffer(mmap.mmap(-1, 8))


class Activity:
    """Counts a function's starts and ends, so the count is odd while the function runs."""

    def __init__(self) -> None:
        self.count = shared_integer()

    @contextmanager
    def running(self) -> Iterator[None]:
        self.count.value += 1
        try:
            yield
        finally:
            self.count.value += 1


class GracefulStop:
    """Records SIGTERM and wakes the loop, so that it can finish its current work before it exits."""

    def __init__(self, wakeup: Wakeup) -> None:
        self.requested = False
        self._wakeup = wakeup
        signal.signal(signal.SIGTERM, self._on_signal)

    def _on_signal(self, *_: object) -> None:
        self.requested = True
        self._wakeup.notify()
