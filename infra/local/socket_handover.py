"""Moves a connection that asks for a WebSocket from an HTTP worker to the one process that holds them all.

The descriptor itself is passed, so nothing is relayed afterwards, and a busy worker delays no push.
"""

import asyncio
import socket
from collections.abc import Callable
from typing import Any

MAX_HANDSHAKE_BYTES = 32 * 1024


class Handover:
    def __init__(self) -> None:
        self._outlet, self._inlet = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._inlet.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 8 * MAX_HANDSHAKE_BYTES)
        self._outlet.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8 * MAX_HANDSHAKE_BYTES)

    def protocol(self, **_: Any) -> asyncio.Protocol:
        """What the HTTP server takes for its WebSocket implementation."""
        return _Departure(self._inlet)

    def on_arrival(self, welcome: Callable[[socket.socket, bytes], None]) -> None:
        """`welcome` gets each connection, with the request already read from it."""

        def arrive() -> None:
            request, descriptors, _, _ = socket.recv_fds(self._outlet, MAX_HANDSHAKE_BYTES, 1)
            for descriptor in descriptors:
                welcome(socket.socket(fileno=descriptor), request)

        asyncio.get_running_loop().add_reader(self._outlet, arrive)


class _Departure(asyncio.Protocol):
    def __init__(self, inlet: socket.socket) -> None:
        self._inlet = inlet

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        self._transport.pause_reading()
        if len(data) <= MAX_HANDSHAKE_BYTES:
            socket.send_fds(self._inlet, [data], [self._transport.get_extra_info("socket").fileno()])
        asyncio.get_running_loop().call_soon(self._transport.abort)  # Closes only this process's descriptor.
