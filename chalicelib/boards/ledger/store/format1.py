"""The ledger as release 0.1.0 stored it, with an item for each submission. It is read until it has been converted.

pk                         sk                              holds
board ␟ uid ␟ partition    player ␟ "s" ␟ id ␟ sequence    a submission
board ␟ uid ␟ partition    player ␟ "d" ␟ id               a decision
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

import msgspec

from chalicelib.backends.dynamodb import Item, Key, Table
from chalicelib.boards.ledger.models import Decision
from chalicelib.boards.ledger.store.keys import PARTITIONS, Owner, pk_of
from chalicelib.boards.model.submission import Submission
from chalicelib.players.models import player_digest, spread
from chalicelib.text import SEPARATOR

_decode_submission = msgspec.json.Decoder(Submission).decode
_decode_decision = msgspec.json.Decoder(Decision).decode


class Items(NamedTuple):
    keys: list[Key]
    submissions: list[Submission]
    decisions: list[Decision]


@dataclass
class Format1:
    table: Table

    @property
    def partitions(self) -> range:
        return range(PARTITIONS)

    def of_players(self, board: Owner, player_ids: Iterable[str]) -> Items:
        return _decoded(
            item
            for player_id in player_ids
            for item in self.table.query(
                pk_of(board, spread(player_digest(player_id), PARTITIONS)), player_id + SEPARATOR
            )
        )

    def first_items(self, board: Owner, partition: int, count: int) -> Items:
        return _decoded(islice(self.table.query(pk_of(board, partition), page_size=count), count))

    def players(self, board: Owner, partition: int, after: str | None, count: int) -> list[str]:
        """The next players who have items in the partition."""
        start = None if after is None else f"{after}{SEPARATOR}~"
        items = self.table.query(pk_of(board, partition), after=start, page_size=10 * count)
        player_ids = (player_id for player_id, _ in groupby(i["sk"].partition(SEPARATOR)[0] for i in items))
        return list(islice(player_ids, count))

    def delete(self, items: Items) -> None:
        self.table.delete_many(items.keys)


def _decoded(items: Iterable[Item]) -> Items:
    found = Items([], [], [])
    for item in items:
        found.keys.append((item["pk"], item["sk"]))
        if item["sk"].split(SEPARATOR)[1] == "s":
            found.submissions.append(_decode_submission(item["doc"]))
        else:
            found.decisions.append(_decode_decision(item["doc"]))
    return found
