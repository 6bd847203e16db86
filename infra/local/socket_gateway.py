"""API Gateway's WebSocket side: calls the app's socket handlers for each connection.

Handlers run on a separate thread, because the event loop must stay free to serve their calls to the management API.
"""

import asyncio
import base64
import secrets
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any

import uvloop
from websockets.frames import CloseCode

from chalicelib import telemetry
from chalicelib.api import wire
from infra.local import asgi
from infra.local.functions import GATEWAY_TIMEOUT_SECONDS, Handler, LambdaContext
from infra.local.http_gateway import STAGE, query_fields
from infra.local.loopback import HOST, address_of, listen
from infra.local.signalling import Activity
from infra.local.socket_connection import Lifetimes, SocketConnection
from infra.local.socket_handoff import Handoff
from infra.local.socket_management import ManagementApi

SOCKET_PATH = "/api/v1/leaderboard/live"

_EVENT_TYPES = {"$connect": "CONNECT", "$default": "MESSAGE", "$disconnect": "DISCONNECT"}
_ERROR_STATUSES = {status for status in HTTPStatus if status >= 400}
_SHUTDOWN_SECONDS = 2


class SocketGateway:
    def __init__(self, handlers: dict[str, Handler], public_address: str) -> None:
        self.handoff = Handoff()
        self.activity = Activity()
        self._handlers = handlers
        self._public_address = public_address
        self._connections: dict[str, SocketConnection] = {}
        self._sessions: set[asyncio.Task[None]] = set()
        self._function_thread = ThreadPoolExecutor(max_workers=1)
        self._management = ManagementApi(self._connections)
        self._management_listener = listen()
        self.url = f"ws://{public_address}{SOCKET_PATH}"
        self.management_url = f"http://{address_of(self._management_listener)}{self._management.prefix}"

    def run(self) -> None:
        uvloop.run(self._serve())

    async def _serve(self) -> None:
        self.handoff.on_connection(self._start_session)
        # uvicorn raises SIGTERM again after it stops, which would end us before the sockets are closed.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        await asgi.server(self._management).serve([self._management_listener])
        for connection in self._connections.values():
            connection.close(CloseCode.SERVICE_RESTART, "The stack is stopping")
        if self._sessions:
            await asyncio.wait(self._sessions, timeout=_SHUTDOWN_SECONDS)

    def _start_session(self, client: socket.socket, request: bytes) -> None:
        session = asyncio.create_task(self._run_session(client, request))
        self._sessions.add(session)
        session.add_done_callback(self._sessions.discard)

    async def _run_session(self, client: socket.socket, request: bytes) -> None:
        connection = SocketConnection(request, Lifetimes())
        await asyncio.get_running_loop().connect_accepted_socket(lambda: connection, client)
        connection_id = base64.urlsafe_b64encode(secrets.token_bytes(11)).decode()
        status = await self._connect(connection_id, connection)
        if status // 100 != 2:
            error = HTTPStatus(status if status in _ERROR_STATUSES else 502)
            problem = wire.Problem(error.name.lower(), f"The connection was refused: {error.phrase}")
            connection.reject(error, wire.encode(wire.ErrorResult(problem)).decode())
            return
        connection.accept()
        # Registered only after $connect: on AWS, a post during $connect gets a 410.
        self._connections[connection_id] = connection
        while (message := await connection.receive()) is not None:
            await self._deliver(connection_id, connection, message)
        del self._connections[connection_id]
        event = self._event("$disconnect", connection_id, connection)
        code, reason = connection.close_status
        event["requestContext"] |= {"disconnectStatusCode": code, "disconnectReason": reason}
        await self._invoke(event)

    async def _connect(self, connection_id: str, connection: SocketConnection) -> int:
        if connection.request is None or not connection.handshake_is_valid():
            return 400
        path, _, query_text = connection.request.path.partition("?")
        if path.removesuffix("/") != SOCKET_PATH or not self._handlers:
            return 404
        event = self._event("$connect", connection_id, connection)
        event["headers"] = dict(connection.request.headers.raw_items())
        return await self._invoke(event | query_fields(query_text))

    async def _deliver(self, connection_id: str, connection: SocketConnection, message: str) -> None:
        """Only a failure is sent to the client, because Chalice sets up no route response."""
        event = self._event("$default", connection_id, connection)
        event["body"] = message
        if "$default" not in self._handlers:
            reason = "Forbidden"
        elif await self._invoke(event) == HTTPStatus.BAD_GATEWAY:
            reason = "Internal server error"
        else:
            return
        ids = {"connectionId": connection_id, "requestId": event["requestContext"]["requestId"]}
        connection.send(wire.encode({"message": reason, **ids}))

    async def _invoke(self, event: dict[str, Any]) -> int:
        return await asyncio.get_running_loop().run_in_executor(
            self._function_thread, self._call_handler, event
        )

    def _call_handler(self, event: dict[str, Any]) -> int:
        route = event["requestContext"]["routeKey"]
        if route not in self._handlers:
            return 200
        with self.activity.running():
            try:
                result = self._handlers[route](event, LambdaContext(route, GATEWAY_TIMEOUT_SECONDS))
                return int(result["statusCode"])
            except Exception:  # noqa: BLE001 - logged, and reported to the client
                telemetry.logger.exception("A function failed", extra={"function": route})
                return HTTPStatus.BAD_GATEWAY

    def _event(self, route: str, connection_id: str, connection: SocketConnection) -> dict[str, Any]:
        context = {
            "routeKey": route,
            "eventType": _EVENT_TYPES[route],
            "messageDirection": "IN",
            "connectionId": connection_id,
            "connectedAt": int(connection.connected_at * 1000),
            "requestId": secrets.token_hex(16),
            "requestTimeEpoch": time.time_ns() // 1_000_000,
            "domainName": self._public_address,
            "stage": STAGE,
            "apiId": "local",
            "identity": {"sourceIp": HOST},
        }
        return {"requestContext": context, "isBase64Encoded": False}
