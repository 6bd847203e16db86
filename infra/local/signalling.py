"""How the stack's processes wake and watch one another. Each of these is made before the fork."""

import mmap
import os
import select
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Doorbell:
    """Any process may ring, and one waiter hears it. A ring is kept until then; several count as one."""

    def __init__(self) -> None:
        self._heard, self._rung = os.pipe()
        os.set_blocking(self._heard, False)
        os.set_blocking(self._rung, False)

    def ring(self) -> None:
        with suppress(BlockingIOError):  # A full pipe is ringing already.
            os.write(self._rung, b"!")

    def wait(self, seconds: float) -> bool:
        """Whether it rang."""
        deadline = time.monotonic() + seconds
        while select.select([self._heard], [], [], max(0, deadline - time.monotonic()))[0]:
            with suppress(BlockingIOError):  # Another waiter was quicker.
                return bool(os.read(self._heard, 65536))
        return False


class SharedNumber:
    """One process writes it, and any may read it."""

    def __init__(self) -> None:
        self._cell = memoryview(mmap.mmap(-1, 8)).cast("q")

    @property
    def value(self) -> int:
        return self._cell[0]

    @value.setter
    def value(self, value: int) -> None:
        self._cell[0] = value


class Activity(SharedNumber):
    """Counts a function's starts and ends, so it is odd while the function runs."""

    @contextmanager
    def working(self) -> Iterator[None]:
        self.value += 1
        try:
            yield
        finally:
            self.value += 1


class StopRequest:
    """Lets a loop finish the work in hand after SIGTERM."""

    def __init__(self, sleeper: Doorbell) -> None:
        self.made = False
        self._sleeper = sleeper
        signal.signal(signal.SIGTERM, self._note)

    def _note(self, *_: object) -> None:
        self.made = True
        self._sleeper.ring()
