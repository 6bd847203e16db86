"""The few players who have an item of their own on a board. It names them only by their digest."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from chalicelib.backends.dynamodb import ConditionFailed, Key, Table
from chalicelib.boards.ledger.ranges import Range
from chalicelib.boards.ledger.store.keys import Owner, pk_of
from chalicelib.boards.model.submission import Submission
from chalicelib.players.models import player_digest
from chalicelib.text import SEPARATOR


class Erasure(NamedTuple):
    digest: bytes
    erased_at: int
    # When the player's erased submissions first left the rankings, and when some were last found in the ledger.
    recorded_at: int
    found_at: int


@dataclass
class Erasures:
    """Erased submissions that compaction has yet to remove."""

    table: Table

    def record(self, board: Owner, player_id: str, erased_at: int, now: int) -> None:
        key = _key(board, "erasures", player_digest(player_id))
        old = self.table.get(key)
        recorded_at = old["recorded_at"] if old and old["erased_at"] == erased_at else now
        item = {
            "pk": key[0],
            "sk": key[1],
            "erased_at": erased_at,
            "recorded_at": recorded_at,
            "found_at": now,
        }
        with suppress(ConditionFailed):
            self.table.put(item, "attribute_not_exists(pk) OR erased_at <= :own", {"own": erased_at})

    def erased_at(self, board: Owner, player_id: str) -> int:
        item = self.table.get(_key(board, "erasures", player_digest(player_id)))
        return int(item["erased_at"]) if item else 0

    def within(self, board: Owner, players: Range) -> list[Erasure]:
        items = self.table.query_between(pk_of(board, "erasures"), *players.hex_bounds())
        return [
            Erasure(bytes.fromhex(i["sk"]), i["erased_at"], i["recorded_at"], i["found_at"]) for i in items
        ]

    def applied(
        self, board: Owner, players: Range, until: int, submissions: Iterable[Submission]
    ) -> list[Submission]:
        """Leaves out the submissions of the erasures that were recorded up to `until`."""
        due = {e.digest: e.erased_at for e in self.within(board, players) if e.recorded_at <= until}
        if not due:
            return list(submissions)
        return [s for s in submissions if s.accepted_at > due.get(player_digest(s.player_id), 0)]

    def delete(self, board: Owner, erasure: Erasure) -> None:
        with suppress(ConditionFailed):  # It was recorded again, for a submission that came late.
            key = _key(board, "erasures", erasure.digest)
            self.table.delete(key, "found_at = :seen", {"seen": erasure.found_at})


@dataclass
class UnrankedPlayers:
    """Players who may have submissions and no entry: banned, erased, with none that counts, or in a closed tournament.

    A player's other boards are found by asking Redis, so most players cost no item.
    """

    table: Table

    def add(self, board: Owner, player_ids: Iterable[str]) -> None:
        keys = (_key(board, "unranked", player_digest(player_id)) for player_id in player_ids)
        self.table.put_many({"pk": pk, "sk": sk, "player": sk} for pk, sk in keys)

    def remove(self, board: Owner, digest: bytes) -> None:
        self.table.delete(_key(board, "unranked", digest))

    def boards_of(self, player_id: str) -> set[str]:
        """Their uids, with those where the player has items of format 1. The index can lag its table."""
        items = self.table.query_index("by_player", "player", player_digest(player_id).hex())
        return {item["pk"].split(SEPARATOR)[1] for item in items}


def _key(board: Owner, kind: str, digest: bytes) -> Key:
    return pk_of(board, kind), digest.hex()
