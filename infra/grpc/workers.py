"""Runs calls on threads, so that they don't block the server's event loop."""

import asyncio
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from chalice.app import Request

from chalicelib import telemetry
from chalicelib.api.routing import Call
from chalicelib.wiring.services import Services

T = TypeVar("T")

# Route functions expect an HTTP request, so gRPC calls give them an empty one.
_NO_HTTP_REQUEST = Request(
    {
        "requestContext": {"httpMethod": "POST", "resourcePath": ""},
        "headers": {},
        **dict.fromkeys(("multiValueQueryStringParameters", "pathParameters", "stageVariables", "body")),
    }
)


class WorkerPool:
    """Features expect one call at a time, as in a Lambda function, so each thread has its own `Services`."""

    def __init__(self, new_services: Callable[[], Services], threads: int) -> None:
        self._local = threading.local()
        self._pool = ThreadPoolExecutor(
            threads, initializer=lambda: setattr(self._local, "services", new_services())
        )

    async def run(self, authorization: str | None, work: Callable[[Call], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._pool, self._run, authorization, work)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _run(self, authorization: str | None, work: Callable[[Call], T]) -> T:
        services: Services = self._local.services
        with telemetry.invocation(uuid.uuid4().hex):
            return work(Call(services, services.authenticator.from_header(authorization), _NO_HTTP_REQUEST))
