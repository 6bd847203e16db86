"""The admin log. An action is written down before it is carried out, so none can happen unlogged."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chalicelib import telemetry
from chalicelib.access.callers import Caller
from chalicelib.clock import Clock
from chalicelib.errors import Refusal, Unavailable

if TYPE_CHECKING:
    from chalicelib.stores.admin_log import AdminLog

MAX_LOGGED_BODY_BYTES = 4096


@dataclass(frozen=True)
class AdminAction:
    # Sorts by time.
    action_id: str
    at: int
    key_id: str
    action: str
    targets: Mapping[str, str]
    body: str
    # "done", or the code of the refusal. It stays "started" if the function died.
    outcome: str = "started"


class AdminActions:
    def __init__(self, log: AdminLog, clock: Clock) -> None:
        self._log = log
        self._clock = clock

    @contextmanager
    def logged(
        self, caller: Caller, action: str, targets: Mapping[str, str], body: bytes = b""
    ) -> Iterator[None]:
        now, text = self._clock.now(), body[:MAX_LOGGED_BODY_BYTES].decode(errors="replace")
        entry = AdminAction(
            f"{now:016x}{secrets.token_hex(4)}", now, caller.key_id or "", action, targets, text
        )
        self._log.add(entry)
        outcome = "failed"
        try:
            yield
            outcome = "done"
        except Refusal as refusal:
            outcome = refusal.code
            raise
        finally:
            telemetry.logger.info(
                "Admin action", extra={"action": action, "key_id": entry.key_id, "outcome": outcome}
            )
            with suppress(Unavailable):
                self._log.finish(entry, outcome)

    def latest(self, limit: int, before: str | None) -> list[AdminAction]:
        return self._log.latest(limit, before)

    def forget_player(self, player_id: str) -> None:
        self._log.forget_player(player_id)
