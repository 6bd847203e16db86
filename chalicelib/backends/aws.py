"""Calling AWS: clients with short timeouts and bounded retries, and the deadline of a request.

Timeouts bound one call, but a request can make many, so it also has a deadline and a circuit breaker for each
service. Queue functions have no caller waiting, so they keep every retry.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from typing import TYPE_CHECKING, Any, TypeVar

from chalicelib.errors import Unavailable

if TYPE_CHECKING:
    from chalicelib.backends.direct import DirectClient

A = TypeVar("A")
T = TypeVar("T")

# The circuit breaker: a request stops calling a service once failed calls to it have taken this long in total.
WASTED_SECONDS = 3.0
# The deadline: a call that starts later could time out after API Gateway's limit of 29 s.
LAST_CALL_SECONDS = 20.0


class RequestDeadline:
    def __init__(self, timer: Callable[[], float]) -> None:
        self._timer = timer
        self._began = timer()
        self._wasted: dict[str, float] = defaultdict(float)
        self._call = threading.local()  # A request can make calls on several threads.

    @contextmanager
    def call_to(self, service: str, failures: tuple[type[Exception], ...]) -> Iterator[None]:
        began = self._timer()
        self._call.running = (service, began)
        try:
            yield
        except failures:
            self._wasted[service] += self._timer() - began
            raise

    def allows_call(self, service: str) -> bool:
        return self._allows(self._wasted[service])

    def allows_retry(self) -> bool:
        """Whether the call that this thread is making may be tried again."""
        service, began = getattr(self._call, "running", ("", self._timer()))
        return self._allows(self._wasted[service] + self._timer() - began)

    def _allows(self, wasted: float) -> bool:
        return wasted < WASTED_SECONDS and self._timer() - self._began < LAST_CALL_SECONDS


_current: ContextVar[RequestDeadline | None] = ContextVar("deadline", default=None)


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


CONNECT_SECONDS = 1
READ_SECONDS = 4
ATTEMPTS = 3
_CONNECTIONS = 16


class AwsClients:
    """boto3 is imported late: it is most of a cold start, and a read served from Redis never needs it."""

    def __init__(self) -> None:
        self._clients: dict[tuple[str, str | None], Any] = {}
        self._direct: dict[str, DirectClient] = {}
        self._lock = threading.Lock()

    def client(self, service: str, endpoint_url: str | None = None) -> Any:
        with self._lock:  # Building a client is not thread-safe; using one is.
            if (service, endpoint_url) not in self._clients:
                self._clients[service, endpoint_url] = _build(service, endpoint_url)
            return self._clients[service, endpoint_url]

    def direct(self, service: str) -> "DirectClient":
        """A cheaper way than `client` to call SQS, DynamoDB or SNS."""
        if service not in self._direct:
            from chalicelib.backends.direct import DirectClient

            client = self.client(service)
            with self._lock:
                self._direct[service] = DirectClient(client)
        return self._direct[service]


@contextmanager
def calling(service: str) -> Iterator[None]:
    """Raises `Unavailable` if the call fails after the client's retries, or the request is past its deadline."""
    from botocore.exceptions import BotoCoreError, ClientError

    failures, deadline = (BotoCoreError, ClientError), current_deadline()
    if deadline and not deadline.allows_call(service):
        raise Unavailable(f"{service} is not answering in time; try again")
    try:
        with deadline.call_to(service, failures) if deadline else nullcontext():
            yield
    except failures as error:
        raise Unavailable(f"{service} is not answering; try again") from error


def in_parallel(call: Callable[[A], T], arguments: Sequence[A]) -> list[T]:
    """For calls that mostly wait for AWS. The results are in the order of `arguments`."""
    if len(arguments) <= 1:
        return [call(argument) for argument in arguments]
    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        # Copying the context gives the threads the request's deadline.
        calls = [pool.submit(copy_context().run, call, argument) for argument in arguments]
        return [done.result() for done in calls]


def _forbid_late_retry(**_: object) -> bool | None:
    """To botocore, `False` forbids the retry and `None` leaves it to the usual rules."""
    deadline = current_deadline()
    return False if deadline and not deadline.allows_retry() else None


def _build(service: str, endpoint_url: str | None) -> Any:
    import boto3
    from botocore.config import Config

    config = Config(
        connect_timeout=CONNECT_SECONDS,
        read_timeout=READ_SECONDS,
        retries={"mode": "standard", "total_max_attempts": ATTEMPTS},
        parameter_validation=False,  # AWS validates anyway, and this is a third of a batch write's CPU.
        tcp_keepalive=True,
        max_pool_connections=_CONNECTIONS,
    )
    client = boto3.client(service, endpoint_url=endpoint_url, config=config)  # type: ignore[call-overload]
    service_id = client.meta.service_model.service_id.hyphenize()
    client.meta.events.register_first(f"needs-retry.{service_id}", _forbid_late_retry)
    return client
