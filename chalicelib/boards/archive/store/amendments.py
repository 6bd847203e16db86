"""The amendments to a board's archives. There is one item for each ranking and player, so a repeat overwrites it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b

import msgspec

from chalicelib.backends.dynamodb import Item, Key, Table
from chalicelib.boards.archive.models import Amendment, Archive
from chalicelib.players.models import player_digest

_decode = msgspec.json.Decoder(Amendment).decode


@dataclass
class AmendmentStore:
    table: Table

    def add(self, uid: str, archive: Archive, by_player: Mapping[str, Amendment]) -> None:
        self.table.put_many(_item(_key(uid, archive, p), report) for p, report in by_player.items())

    def make_anonymous(self, uid: str, archive: Archive, player_ids: Iterable[str]) -> None:
        found = self.table.get_many(_key(uid, archive, player_id) for player_id in player_ids)
        self.table.put_many(_item(key, _decode(item["doc"]).anonymous()) for key, item in found.items())

    def of_board(self, uid: str, after: str | None) -> Iterator[tuple[str, Amendment]]:
        """Latest period first, each with the cursor for the next page."""
        found = self.table.query(_pk(uid), after=after, backwards=True)
        return ((item["sk"], _decode(item["doc"])) for item in found)

    def purge(self, uid: str) -> None:
        self.table.delete_partition(_pk(uid))


def _item(key: Key, report: Amendment) -> Item:
    return {"pk": key[0], "sk": key[1], "doc": msgspec.json.encode(report).decode()}


def _key(uid: str, archive: Archive, player_id: str) -> Key:
    ranking = blake2b(archive.ranking.name.encode(), digest_size=8).hexdigest()
    return _pk(uid), f"{archive.ends_at:016x}-{ranking}-{player_digest(player_id).hex()}"


def _pk(uid: str) -> str:
    return f"amendments#{uid}"
