"""Runs calls on threads, beside the server's event loop."""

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

# What a route's function sees of a call that did not come by HTTP.
_NO_HTTP_REQUEST = Request(
    {
        "requestContext": {"httpMethod": "POST", "resourcePath": ""},
        "headers": {},
        **dict.fromkeys(("multiValueQueryStringParameters", "pathParameters", "stageVariables", "body")),
    }
)


class Workers:
    """Features expect one call at a time, as in a Lambda function, so each thread has `Services` of its own."""

    def __init__(self, new_services: Callable[[], Services], threads: int) -> None:
        self._own = threading.local()
        self._pool = ThreadPoolExecutor(
            threads, initializer=lambda: setattr(self._own, "services", new_services())
        )

    async def run(self, authorization: str | None, work: Callable[[Call], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._pool, self._run, authorization, work)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _run(self, authorization: str | None, work: Callable[[Call], T]) -> T:
        services: Services = self._own.services
        with telemetry.invocation(uuid.uuid4().hex):
            return work(Call(services, services.authenticator.from_header(authorization), _NO_HTTP_REQUEST))
