"""API Gateway's management API: `POST`, `GET` and `DELETE /@connections/{id}`.

It has its own port. AWS checks request signatures; here the URL holds a secret that only the functions know.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from websockets.frames import CloseCode

from chalicelib.api import wire
from chalicelib.errors import TooLarge
from infra.local.asgi import ClientGone, Receive, Response, Scope, Send, read_body, respond
from infra.local.loopback import HOST
from infra.local.socket_connection import MAX_MESSAGE_BYTES, SocketConnection

_JSON = {"Content-Type": "application/json"}


def _error(status: int, name: str) -> Response:
    return Response(status, {"x-amzn-ErrorType": name, **_JSON}, b'{"message":null}')


_FORBIDDEN = _error(403, "ForbiddenException")
_GONE = _error(410, "GoneException")
_TOO_LARGE = _error(413, "PayloadTooLargeException")


class ManagementApi:
    def __init__(self, connections: Mapping[str, SocketConnection]) -> None:
        self.prefix = f"/{secrets.token_hex(16)}"
        self._connections = connections

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientGone):
            await respond(send, await self._handle(scope, receive))

    async def _handle(self, scope: Scope, receive: Receive) -> Response:
        prefix, _, connection_id = scope["path"].partition("/@connections/")
        if not secrets.compare_digest(prefix.encode(), self.prefix.encode()):
            return _FORBIDDEN
        try:
            message = bytes(await read_body(receive, MAX_MESSAGE_BYTES))
        except TooLarge:
            return _TOO_LARGE
        connection = self._connections.get(connection_id)
        if connection is None or not connection.is_open:
            return _GONE
        match scope["method"]:
            case "POST":
                return Response(200, {}) if connection.send(message) else _GONE
            case "GET":
                return Response(200, _JSON, wire.encode(_describe(connection)))
            case "DELETE":
                connection.close(CloseCode.NORMAL_CLOSURE, "Connection Closed Normally")
                return Response(204, {})
        return _FORBIDDEN


def _describe(connection: SocketConnection) -> dict[str, Any]:
    agents = connection.request.headers.get_all("User-Agent") if connection.request else []
    return {
        "connectedAt": datetime.fromtimestamp(connection.connected_at, UTC),
        "lastActiveAt": datetime.fromtimestamp(connection.active_at, UTC),
        "identity": {"sourceIp": HOST, "userAgent": next(iter(agents), None)},
    }
