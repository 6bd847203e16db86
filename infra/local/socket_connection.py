"""One WebSocket, with API Gateway's limits. It handles the protocol and knows nothing of the app."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

MAX_FRAME_BYTES = 32 * 1024
MAX_MESSAGE_BYTES = 128 * 1024
# A client with this much unsent data is dropped, so that posting to it never blocks.
MAX_UNSENT_BYTES = 1024 * 1024

_CLOSE_TIMEOUT_SECONDS = 2


@dataclass(frozen=True)
class Lifetimes:
    idle_seconds: float = 10 * 60
    total_seconds: float = 2 * 3600


class SocketConnection(asyncio.Protocol):
    def __init__(self, request: bytes, lifetimes: Lifetimes) -> None:
        self.connected_at = self.active_at = time.time()
        self._lifetimes = lifetimes
        self._protocol = ServerProtocol(max_size=(MAX_MESSAGE_BYTES, MAX_FRAME_BYTES))
        self._protocol.receive_data(request)
        requests = (event for event in self._protocol.events_received() if isinstance(event, Request))
        self.request = next(requests, None)
        self._fragments = bytearray()
        self._inbox: asyncio.Queue[str | None] = asyncio.Queue()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_open(self) -> bool:
        return self._protocol.state is State.OPEN and not self._transport.is_closing()

    @property
    def close_status(self) -> tuple[int, str]:
        close = self._protocol.close_rcvd or self._protocol.close_sent
        return (int(close.code), close.reason) if close else (int(CloseCode.ABNORMAL_CLOSURE), "")

    def handshake_is_valid(self) -> bool:
        if self.request is None:
            return False
        self._handshake_response = self._protocol.accept(self.request)
        return self._handshake_response.status_code == 101

    def accept(self) -> None:
        if not self._transport.is_closing():
            self._protocol.send_response(self._handshake_response)
            self._flush()
            self._enforce_lifetimes()

    def reject(self, status: int, json_body: str) -> None:
        response = self._protocol.reject(status, json_body)
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "application/json"
        if not self._transport.is_closing():
            self._transport.write(response.serialize())
            self._transport.close()

    async def receive(self) -> str | None:
        """The next message, or None once closed. Reading pauses while a message waits, as backpressure."""
        if self._inbox.empty() and not self._transport.is_closing():
            self._transport.resume_reading()
        return await self._inbox.get()

    def send(self, message: bytes) -> bool:
        """False if the connection is closed."""
        if self.is_open and self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self._transport.abort()
        if not self.is_open:
            return False
        for start in range(0, len(message) or 1, MAX_FRAME_BYTES):
            send_frame = self._protocol.send_continuation if start else self._protocol.send_text
            send_frame(message[start : start + MAX_FRAME_BYTES], start + MAX_FRAME_BYTES >= len(message))
        self.active_at = time.time()
        self._flush()
        return True

    def close(self, code: int, reason: str) -> None:
        if self.is_open:
            self._protocol.send_close(code, reason)
            self._flush()

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport

    def data_received(self, data: bytes) -> None:
        if self._protocol.state is State.CONNECTING:  # A client must wait for the handshake response.
            self._transport.abort()
            return
        self.active_at = time.time()
        self._protocol.receive_data(data)
        for frame in self._protocol.events_received():
            if isinstance(frame, Frame) and not self._protocol.parser_exc:
                self._on_frame(frame)
        self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._inbox.put_nowait(None)

    def _on_frame(self, frame: Frame) -> None:
        if frame.opcode is Opcode.BINARY:
            self.close(CloseCode.UNSUPPORTED_DATA, "Binary is not supported")
        elif frame.opcode in (Opcode.TEXT, Opcode.CONT) and self._accepts_messages():
            self._fragments += frame.data
            if frame.fin:
                try:
                    self._inbox.put_nowait(self._fragments.decode())
                    self._transport.pause_reading()
                except UnicodeDecodeError:
                    self.close(CloseCode.INVALID_DATA, "Text must be UTF-8")
                self._fragments.clear()

    def _accepts_messages(self) -> bool:
        """False once we start a close. A message just ahead of the client's own close frame is still delivered."""
        return self._protocol.close_sent is None or bool(self._protocol.close_rcvd_then_sent)

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
            else:
                self._transport.write_eof()
        if self._protocol.close_expected():
            asyncio.get_running_loop().call_later(_CLOSE_TIMEOUT_SECONDS, self._transport.abort)

    def _enforce_lifetimes(self) -> None:
        idle_at = self.active_at + self._lifetimes.idle_seconds
        remaining = min(idle_at, self.connected_at + self._lifetimes.total_seconds) - time.time()
        if remaining > 0:
            self._timer = asyncio.get_running_loop().call_later(remaining + 0.001, self._enforce_lifetimes)
        else:
            self.close(CloseCode.GOING_AWAY, "Going away")
