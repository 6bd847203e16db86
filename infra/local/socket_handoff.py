"""Passes a WebSocket upgrade from an HTTP worker to the WebSocket gateway's process.

The file descriptor itself is passed, so the worker relays nothing afterwards and can't delay a push.
"""

import asyncio
import socket
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

MAX_HANDSHAKE_BYTES = 32 * 1024


class Handoff:
    def __init__(self) -> None:
        self._receiver, self._sender = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._sender.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 8 * MAX_HANDSHAKE_BYTES)
        self._receiver.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8 * MAX_HANDSHAKE_BYTES)

    def protocol(self, **_: Any) -> asyncio.Protocol:
        """Given to uvicorn as its WebSocket implementation."""
        return _SendToGateway(self._sender)

    def on_connection(self, callback: Callable[[socket.socket, bytes], None]) -> None:
        """`callback` gets each socket, and the request that the worker read from it."""

        def receive() -> None:
            request, descriptors, _, _ = socket.recv_fds(self._receiver, MAX_HANDSHAKE_BYTES, 1)
            for descriptor in descriptors:
                callback(socket.socket(fileno=descriptor), request)

        asyncio.get_running_loop().add_reader(self._receiver, receive)


@dataclass(eq=False)
class _SendToGateway(asyncio.Protocol):
    sender: socket.socket

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        self._transport.pause_reading()
        if len(data) <= MAX_HANDSHAKE_BYTES:
            socket.send_fds(self.sender, [data], [self._transport.get_extra_info("socket").fileno()])
        asyncio.get_running_loop().call_soon(self._transport.abort)  # Closes only this process's descriptor.
