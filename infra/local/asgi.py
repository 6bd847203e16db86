"""The HTTP server, and the few parts of ASGI that the gateways use."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from chalicelib.errors import TooLarge

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

# As long as API Gateway keeps an idle connection.
KEEP_ALIVE_SECONDS = 310

_BODILESS_STATUSES = (204, 304)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes = b""


class ClientGone(Exception):
    pass


class _HeadWithBody:
    """A reply's transport, which holds the head back until the body is written or the app next waits."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None

    def __getattr__(self, name: str) -> Any:
        self._flush()
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
            asyncio.get_running_loop().call_soon(self._flush)
        else:
            self._transport.write(self._head + data)
            self._head = b""

    def _flush(self) -> None:
        if self._head and not self._transport.is_closing():
            self.write(b"")


class _OneWriteProtocol(HttpToolsProtocol):
    """uvicorn writes a reply in two parts. Each wakes the client, which costs more than a small reply does."""

    def on_headers_complete(self) -> None:
        earlier = self.cycle
        super().on_headers_complete()
        if self.cycle is not earlier:  # An upgrade to a WebSocket starts no cycle.
            self.cycle.transport = _HeadWithBody(self.transport)  # type: ignore[assignment]


def server(app: Any, **options: Any) -> uvicorn.Server:
    defaults: dict[str, Any] = {
        "interface": "asgi3",
        "loop": "uvloop",
        "http": _OneWriteProtocol,
        "ws": "none",
        "lifespan": "off",
        "log_level": "warning",
        "use_colors": False,
        "access_log": False,
        "proxy_headers": False,
        "server_header": False,
        "timeout_keep_alive": KEEP_ALIVE_SECONDS,
        "timeout_graceful_shutdown": 2,
    }
    return uvicorn.Server(uvicorn.Config(app, **defaults | options))


async def read_body(receive: Receive, limit: int) -> bytearray:
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientGone
        body += message["body"]
        if len(body) > limit:
            raise TooLarge(f"The body is larger than the gateway's limit of {limit} bytes")
        if not message["more_body"]:
            return body


async def respond(send: Send, response: Response) -> None:
    headers = [(name.encode(), value.encode()) for name, value in response.headers.items()]
    if response.status not in _BODILESS_STATUSES:
        headers.append((b"content-length", b"%d" % len(response.body)))
    await send({"type": "http.response.start", "status": response.status, "headers": headers})
    await send({"type": "http.response.body", "body": response.body})
