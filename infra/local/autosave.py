"""Saves the emulator's state while it runs, and when it stops.

MiniStack applies each call on one event loop. A fork taken on that loop therefore holds the tables and queues at a
single instant, and can write them while the emulator goes on serving. Any step of the service may run twice, so
it can start again from any instant: an acknowledged score is then in its queue, in the ledger, or in both.
"""

import asyncio
import gc
import importlib
import logging
import os
import re
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NoReturn

from infra.local.asgi import Receive, Scope, Send
from infra.local.environment import AWS_SERVICES
from infra.local.saved_state import SavedState

_CHANGE = re.compile(rb"\.((Put|Update|Delete|BatchWrite|TransactWrite)Item|(Send|Delete)Message|PurgeQueue)")
_REPEATABLE = "x-rankline-repeatable"

_logger = logging.getLogger(__name__)


class Autosave:
    """Wraps MiniStack's ASGI app. Without `seconds`, it saves only at the stop."""

    def __init__(
        self, app: Callable[[Scope, Receive, Send], Awaitable[None]], saved: SavedState, seconds: float | None
    ) -> None:
        self._app = app
        self._saved = saved
        self._seconds = seconds
        self._changed = False
        self._timer: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, lambda message: self._on_lifespan(message, send))
            return
        try:
            await self._app(scope, receive, send)
        finally:
            self._changed = self._changed or _is_change(dict(scope["headers"]))

    async def _on_lifespan(self, message: dict[str, Any], send: Send) -> None:
        if message["type"] == "lifespan.startup.complete":
            # It has loaded the state. Its own save would replace the files one at a time.
            vars(importlib.import_module("ministack.app"))["PERSIST_STATE"] = False
            if self._seconds:
                self._timer = asyncio.create_task(self._save_every(self._seconds))
        elif message["type"] == "lifespan.shutdown.complete":
            await self._save_at_stop()
        await send(message)

    async def _save_every(self, seconds: float) -> NoReturn:
        while True:
            await asyncio.sleep(seconds)
            moment, changed, self._changed = time.time(), self._changed, False
            try:
                if changed:
                    await self._save_in_a_fork()
                self._saved.mark_saved_until(moment)
            except OSError as error:
                self._changed = True
                self._give_up(error)

    async def _save_in_a_fork(self) -> None:
        self._saved.begin_draft()
        writer = os.fork()
        if writer == 0:
            self._write_and_exit()
        try:
            while not (ended := os.waitpid(writer, os.WNOHANG))[0]:
                await asyncio.sleep(0.02)
        except asyncio.CancelledError:
            os.kill(writer, signal.SIGKILL)
            os.waitpid(writer, 0)
            raise
        if status := os.waitstatus_to_exitcode(ended[1]):
            raise OSError(f"the process that writes it ended with status {status}")
        self._saved.commit()

    def _write_and_exit(self) -> NoReturn:
        status = 1
        try:
            gc.disable()  # A collection would touch, and so copy, all the memory shared with the emulator.
            self._write_draft()
            status = 0
        except OSError as error:
            _logger.error("Persistence: %s", error)
        finally:
            os._exit(status)

    async def _save_at_stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            with suppress(asyncio.CancelledError):
                await self._timer
        try:
            self._saved.begin_draft()
            self._write_draft()
            self._saved.commit()
            self._saved.mark_stopped()
        except OSError as error:
            self._give_up(error)

    def _write_draft(self) -> None:
        persistence = importlib.import_module("ministack.core.persistence")
        vars(persistence)["STATE_DIR"] = str(self._saved.draft)
        for service in AWS_SERVICES:
            persistence.save_state(
                service, importlib.import_module(f"ministack.services.{service}").get_state()
            )
            if not (self._saved.draft / f"{service}.json").exists():  # MiniStack only logs its failure.
                raise OSError(f"{service}.json was not written")
        self._saved.flush_draft()

    def _give_up(self, error: OSError) -> None:
        _logger.error("Persistence: the state was not saved: %s", error)
        with suppress(OSError):
            self._saved.discard_draft()  # The disk may be full.


def never_cause_a_save(client: Any) -> None:
    """For a client whose writes would simply be made again after a crash."""

    def mark(params: dict[str, Any], **_: Any) -> None:
        params["headers"][_REPEATABLE] = "1"

    client.meta.events.register("before-call", mark)


def _is_change(headers: dict[bytes, bytes]) -> bool:
    """S3's calls don't count: an object matters only once a table names it."""
    return bool(_CHANGE.search(headers.get(b"x-amz-target", b""))) and _REPEATABLE.encode() not in headers
