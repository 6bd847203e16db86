"""How long one request may wait for AWS, over all the calls that it makes.

Timeouts bound a call, but a request can make many: for each item of a batch, and again to clean up after a
failure. Queue functions have no caller waiting, so they keep every retry.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A service whose failed calls have taken this long is not asked again. One that is silent takes it in one try.
WASTED_SECONDS = 3.0
# No call starts later, so that one which then times out still ends within API Gateway's 29 s.
LAST_CALL_SECONDS = 20.0


class RequestDeadline:
    def __init__(self, timer: Callable[[], float]) -> None:
        self._timer = timer
        self._began = timer()
        self._wasted: dict[str, float] = defaultdict(float)
        self._call = threading.local()  # A request may read shards side by side.

    @contextmanager
    def call_to(self, service: str, failures: tuple[type[Exception], ...]) -> Iterator[None]:
        began = self._timer()
        self._call.under_way = (service, began)
        try:
            yield
        except failures:
            self._wasted[service] += self._timer() - began
            raise

    def allows_call(self, service: str) -> bool:
        return self._allows(self._wasted[service])

    def allows_retry(self) -> bool:
        """Of the call that this thread is making."""
        service, began = getattr(self._call, "under_way", ("", self._timer()))
        return self._allows(self._wasted[service] + self._timer() - began)

    def _allows(self, wasted: float) -> bool:
        return wasted < WASTED_SECONDS and self._timer() - self._began < LAST_CALL_SECONDS


_current: ContextVar[RequestDeadline | None] = ContextVar("patience", default=None)


def current_deadline() -> RequestDeadline | None:
    return _current.get()


@contextmanager
def request_deadline(timer: Callable[[], float] = time.monotonic) -> Iterator[None]:
    """Wraps one request."""
    outer = _current.set(RequestDeadline(timer))
    try:
        yield
    finally:
        _current.reset(outer)
