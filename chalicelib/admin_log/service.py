"""The admin log in DynamoDB. An action is logged before it is carried out, so none can happen unlogged.

Actions that name a player are also indexed by player, so that erasure can find them.
"""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import msgspec

from chalicelib import telemetry
from chalicelib.admin_log.models import AdminAction
from chalicelib.auth.models import Caller
from chalicelib.backends.dynamodb import Table
from chalicelib.clock import Clock
from chalicelib.errors import Refusal, Unavailable
from chalicelib.players.models import player_digest

MAX_LOGGED_BODY_BYTES = 4096

_LOG = "admin-log"


@dataclass
class AdminLog:
    table: Table
    clock: Clock

    @contextmanager
    def record(
        self, caller: Caller, action: str, targets: Mapping[str, str], body: bytes = b""
    ) -> Iterator[None]:
        """Logs the action before the block runs, and its outcome afterwards."""
        now, key_id = self.clock.now(), caller.key_id or ""
        action_id = f"{now:016x}{secrets.token_hex(4)}"
        if "playerId" in targets:
            self.table.put({"pk": _player_index(targets["playerId"]), "sk": action_id})
        self.table.put(
            {
                "pk": _LOG,
                "sk": action_id,
                "logged_at": now,
                "key_id": key_id,
                "action_name": action,
                "targets": msgspec.json.encode(targets).decode(),
                "request_body": body[:MAX_LOGGED_BODY_BYTES].decode(errors="replace"),
                "outcome": "started",
            }
        )
        outcome = "failed"
        try:
            yield
            outcome = "done"
        except Refusal as refusal:
            outcome = refusal.code
            raise
        finally:
            telemetry.logger.info(
                "Admin action", extra={"action": action, "key_id": key_id, "outcome": outcome}
            )
            with suppress(Unavailable):
                self.table.update((_LOG, action_id), "SET outcome = :outcome", {"outcome": outcome})

    def newest_first(self, before: str | None, page_size: int) -> Iterator[AdminAction]:
        for item in self.table.query(_LOG, after=before, backwards=True, page_size=page_size):
            yield AdminAction(
                item["sk"],
                item["logged_at"],
                item["key_id"],
                item["action_name"],
                msgspec.json.decode(item["targets"]),
                item["request_body"],
                item["outcome"],
            )

    def forget_player(self, player_id: str) -> None:
        """Replaces the targets with the player's digest, and drops the body. Who did what, and when, is kept."""
        action_ids = [item["sk"] for item in self.table.query(_player_index(player_id))]
        targets = msgspec.json.encode({"erasedPlayer": player_digest(player_id).hex()}).decode()
        for key in self.table.get_many((_LOG, action_id) for action_id in action_ids):
            self.table.update(
                key, "SET targets = :targets, request_body = :body", {"targets": targets, "body": ""}
            )
        self.table.delete_many((_player_index(player_id), action_id) for action_id in action_ids)


def _player_index(player_id: str) -> str:
    return f"{_LOG}#{player_digest(player_id).hex()}"
