"""The admin log in DynamoDB. Entries about a player are listed apart too, so that erasure can find them."""

from itertools import islice

import msgspec

from chalicelib.admin_log.models import AdminAction
from chalicelib.backends.dynamodb import Table
from chalicelib.players.models import player_digest

_LOG = "admin-log"
_PLAYER = "playerId"


class AdminLog:
    def __init__(self, table: Table) -> None:
        self._table = table

    def add(self, entry: AdminAction) -> None:
        if _PLAYER in entry.targets:
            self._table.put({"pk": _about(entry.targets[_PLAYER]), "sk": entry.action_id})
        self._table.put(
            {
                "pk": _LOG,
                "sk": entry.action_id,
                "logged_at": entry.at,
                "key_id": entry.key_id,
                "action_name": entry.action,
                "targets": msgspec.json.encode(entry.targets).decode(),
                "request_body": entry.body,
                "outcome": entry.outcome,
            }
        )

    def finish(self, entry: AdminAction, outcome: str) -> None:
        self._table.update((_LOG, entry.action_id), "SET outcome = :outcome", {"outcome": outcome})

    def latest(self, limit: int, before: str | None) -> list[AdminAction]:
        items = islice(self._table.query(_LOG, after=before, backwards=True, page_size=limit), limit)
        return [
            AdminAction(
                item["sk"],
                item["logged_at"],
                item["key_id"],
                item["action_name"],
                msgspec.json.decode(item["targets"]),
                item["request_body"],
                item["outcome"],
            )
            for item in items
        ]

    def forget_player(self, player_id: str) -> None:
        """Who did what, and when, stays. The player's digest takes the place of all that named them."""
        action_ids = [item["sk"] for item in self._table.query(_about(player_id))]
        targets = msgspec.json.encode({"erasedPlayer": player_digest(player_id).hex()}).decode()
        for key in self._table.get_many((_LOG, action_id) for action_id in action_ids):
            self._table.update(
                key, "SET targets = :targets, request_body = :body", {"targets": targets, "body": ""}
            )
        self._table.delete_many((_about(player_id), action_id) for action_id in action_ids)


def _about(player_id: str) -> str:
    return f"{_LOG}#{player_digest(player_id).hex()}"
