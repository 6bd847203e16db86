"""The HTTP server, and the few parts of ASGI that the gateways use."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

import uvicorn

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


def server(app: Any, **options: Any) -> uvicorn.Server:
    defaults: dict[str, Any] = {
        "interface": "asgi3",
        "loop": "uvloop",
        "http": "httptools",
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
