"""Kept-alive HTTP connections to one endpoint, for `DirectClient`.

botocore's own transport parses the URL again at every call, and writes a request in two parts, each of which wakes
the server. That was most of what a call still cost. Here the standard library connects, and reads the reply.
"""

import select
import socket
import ssl
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from botocore.awsrequest import AWSPreparedRequest, AWSResponse
from botocore.exceptions import ConnectionClosedError, EndpointConnectionError, ReadTimeoutError


class ConnectionPool:
    """Threads may share it. It raises botocore's errors, so that botocore's rules for retries apply."""

    def __init__(self, url: str, ca_bundle: str, connect_seconds: float, read_seconds: float) -> None:
        self._url = urlsplit(url)
        self._tls = ssl.create_default_context(cafile=ca_bundle) if self._url.scheme == "https" else None
        self._connect_seconds = connect_seconds
        self._read_seconds = read_seconds
        self._idle: list[socket.socket] = []

    def __del__(self) -> None:
        for connection in getattr(self, "_idle", ()):
            connection.close()

    def send(self, request: AWSPreparedRequest) -> AWSResponse:
        """`request` is a POST to the pool's URL. Its headers include `Host` and `Content-Length`."""
        assert isinstance(request.body, bytes)
        headers = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        connection, reusable = self._reuse() or self._connect(), False
        try:
            connection.sendall(f"POST {self._url.path} HTTP/1.1\r\n{headers}\r\n".encode() + request.body)
            with HTTPResponse(connection, method="POST") as reply:
                reply.begin()
                body = reply.read()
            reusable = not reply.will_close
        except TimeoutError as error:
            raise ReadTimeoutError(endpoint_url=request.url, error=error) from error
        except (OSError, HTTPException) as error:
            raise ConnectionClosedError(endpoint_url=request.url, error=error) from error
        finally:
            if reusable:
                self._idle.append(connection)
            else:
                connection.close()
        reply_headers: Any = reply.headers
        return AWSResponse(request.url, reply.status, reply_headers, SimpleNamespace(stream=lambda: [body]))

    def _reuse(self) -> socket.socket | None:
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return None
            poll = select.poll()
            poll.register(connection, select.POLLIN)
            if not poll.poll(0):  # An idle connection is readable once the server has closed it.
                return connection
            connection.close()

    def _connect(self) -> socket.socket:
        host, seconds = self._url.netloc, self._connect_seconds
        http = (
            HTTPSConnection(host, timeout=seconds, context=self._tls)
            if self._tls
            else HTTPConnection(host, timeout=seconds)
        )
        try:
            http.connect()
        except OSError as error:
            http.close()
            raise EndpointConnectionError(endpoint_url=self._url.geturl(), error=error) from error
        connection: socket.socket = http.sock
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        connection.settimeout(self._read_seconds)
        return connection
