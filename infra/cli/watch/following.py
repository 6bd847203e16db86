"""Follows the top of a ranking over a WebSocket, and polls whenever the socket is down."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from infra.cli.client import Client, ServiceError, is_loopback
from infra.cli.output import Failure, encode

POLL_SECONDS = 5
_PING_SECONDS = 120

Page = dict[str, Any]

_decode = msgspec.json.Decoder(float_hook=Decimal).decode


class WatchedPage(NamedTuple):
    """While the service is unreachable, `page` is the last one seen."""

    page: Page
    status: str


def follow(
    api: Client, token: str | None, query: Mapping[str, Any], sleep: Callable[[float], None] = time.sleep
) -> Iterator[WatchedPage]:
    """Runs until it raises: on any failure of the first read, or later on a 4xx other than 429."""
    page = api.get("/api/v1/leaderboard/top", **query)
    yield WatchedPage(page, "connecting")
    while True:
        with suppress(OSError, WebSocketException, Failure):
            for page in _pushed(api.get("/api/v1/info")["socketUrl"], {**query, "token": token}):
                yield WatchedPage(page, "live")
        try:
            page, status = api.get("/api/v1/leaderboard/top", **query), "polling"
        except Failure as failure:
            if isinstance(failure, ServiceError) and failure.status < 500 and failure.status != 429:
                raise
            status = "reconnecting"
        yield WatchedPage(page, status)
        sleep(POLL_SECONDS)


def joined_messages(frames: Iterable[Page]) -> Iterator[Page]:
    """Joins multi-part messages and drops stale ones. Stops at an error, which the next poll will report."""
    latest = (0, "")
    parts: dict[int, list[Any]] = {}
    for frame in frames:
        if frame["type"] == "error":
            return
        if frame["type"] not in ("snapshot", "rank_update") or frame["version"] < latest[0]:
            continue
        if latest != (frame["version"], frame["type"]):
            latest, parts = (frame["version"], frame["type"]), {}
        parts[frame.get("part", 1)] = frame.get("entries", [])
        if len(parts) == frame.get("parts", 1):
            yield frame | {"entries": [entry for part in sorted(parts) for entry in parts[part]]}
            parts = {}


def _pushed(url: str | None, subscription: Mapping[str, Any]) -> Iterator[Page]:
    if url is None:
        return
    # Never send a local subscription, with its token, to a proxy.
    with connect(url, proxy=None if is_loopback(url) else True) as socket:
        given = {name: value for name, value in subscription.items() if value is not None}
        socket.send(encode({"action": "subscribe", **given}), text=True)
        yield from joined_messages(_frames(socket))


def _frames(socket: ClientConnection) -> Iterator[Page]:
    while True:
        try:
            yield _decode(socket.recv(_PING_SECONDS))
        except TimeoutError:
            socket.send('{"action": "ping"}')
