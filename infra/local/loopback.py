"""Sockets on the loopback interface, the only one that the local stack uses."""

import errno
import os
import socket

from infra.local.failure import StackFailure

HOST = "127.0.0.1"


def listen(port: int = 0) -> socket.socket:
    """Port 0 picks a free port."""
    try:
        return socket.create_server((HOST, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StackFailure(f"Port {port} is already in use. Choose another with --port.") from None
        raise StackFailure(f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None


def address_of(listener: socket.socket) -> str:
    return f"{HOST}:{listener.getsockname()[1]}"


def free_port() -> int:
    """For a program that must open its own socket."""
    with listen() as probe:
        return int(probe.getsockname()[1])
