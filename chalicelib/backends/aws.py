"""AWS clients with short timeouts and bounded retries, built on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from chalicelib.backends.deadline import current_deadline
from chalicelib.errors import Unavailable

CONNECT_SECONDS = 1
READ_SECONDS = 4
ATTEMPTS = 3


class AwsClients:
    """boto3 is imported late: it is most of a cold start, and a read served from Redis never needs it."""

    def __init__(self) -> None:
        self._clients: dict[tuple[str, str | None], Any] = {}
        self._lock = threading.Lock()

    def client(self, service: str, endpoint_url: str | None = None) -> Any:
        with self._lock:  # Building a client is not thread-safe; using one is.
            if (service, endpoint_url) not in self._clients:
                self._clients[service, endpoint_url] = _build(service, endpoint_url)
            return self._clients[service, endpoint_url]


@contextmanager
def calling(service: str) -> Iterator[None]:
    """Turns whatever outlasts the client's retries, or the request's patience, into `Unavailable`."""
    from botocore.exceptions import BotoCoreError, ClientError

    failures, patience = (BotoCoreError, ClientError), current_deadline()
    if patience and not patience.allows_call(service):
        raise Unavailable(f"{service} is not answering in time; try again")
    try:
        with patience.call_to(service, failures) if patience else nullcontext():
            yield
    except failures as error:
        raise Unavailable(f"{service} is not answering; try again") from error


def _veto_late_retry(**_: object) -> bool | None:
    """To botocore, `False` forbids the retry and `None` leaves it to the usual rules."""
    patience = current_deadline()
    return False if patience and not patience.allows_retry() else None


def _build(service: str, endpoint_url: str | None) -> Any:
    import boto3
    from botocore.config import Config

    config = Config(
        connect_timeout=CONNECT_SECONDS,
        read_timeout=READ_SECONDS,
        retries={"mode": "standard", "total_max_attempts": ATTEMPTS},
        parameter_validation=False,  # AWS validates anyway, and this is a third of a batch write's CPU.
        tcp_keepalive=True,
        max_pool_connections=16,
    )
    client = boto3.client(service, endpoint_url=endpoint_url, config=config)  # type: ignore[call-overload]
    service_id = client.meta.service_model.service_id.hyphenize()
    client.meta.events.register_first(f"needs-retry.{service_id}", _veto_late_retry)
    return client
