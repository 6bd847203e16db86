"""The admin log. An action is written down before it is carried out, so none can happen unlogged."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from chalicelib import telemetry
from chalicelib.admin_log.models import AdminAction
from chalicelib.admin_log.store import AdminLog
from chalicelib.auth.models import Caller
from chalicelib.clock import Clock
from chalicelib.errors import Refusal, Unavailable

MAX_LOGGED_BODY_BYTES = 4096


@dataclass
class AdminActions:
    log: AdminLog
    clock: Clock

    @contextmanager
    def logged(
        self, caller: Caller, action: str, targets: Mapping[str, str], body: bytes = b""
    ) -> Iterator[None]:
        now, text = self.clock.now(), body[:MAX_LOGGED_BODY_BYTES].decode(errors="replace")
        entry = AdminAction(
            f"{now:016x}{secrets.token_hex(4)}", now, caller.key_id or "", action, targets, text
        )
        self.log.add(entry)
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
                self.log.finish(entry, outcome)

    def latest(self, limit: int, before: str | None) -> list[AdminAction]:
        return self.log.latest(limit, before)

    def forget_player(self, player_id: str) -> None:
        self.log.forget_player(player_id)
