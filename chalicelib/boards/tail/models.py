"""A ranking's shard that has a tail, and what passes between its evictor and Redis."""

from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple

import msgspec

from chalicelib.boards.model.board import Board, Layout
from chalicelib.clock import MINUTE


class Part(msgspec.Struct, frozen=True):
    layout: Layout
    shard: int
    ranking: str
    head_width: int

    @classmethod
    def of(cls, board: Board, layout: Layout, shard: int, ranking: str) -> "Part":
        return cls(layout, shard, ranking, board.ordering.head_width)

    @property
    def share(self) -> int:
        """Of the board's `hotLimit`."""
        assert self.layout.hot_limit is not None
        return -(-self.layout.hot_limit // self.layout.shards)

    @property
    def buffer(self) -> int:
        """Entries kept beyond the share: for those who drop out, and because no spread by hash is quite even."""
        return self.share // 4 + 8 * isqrt(self.share) + 8

    @property
    def most_hot(self) -> int:
        return self.share + self.buffer

    @property
    def fewest_hot(self) -> int:
        """Below this, the top is refilled from the tail."""
        return self.share + self.buffer // 2

    def key(self, player_id: str, standing: bytes) -> bytes:
        return standing[: self.head_width] + player_id.encode()

    def player(self, key: bytes) -> str:
        return key[self.head_width :].decode()


# A keeper's lease, from its latest claim.
LEASE = 2 * MINUTE
PLAYERS_PER_CLAIM = 500


class Lease(NamedTuple):
    part: Part
    holder: str


class Resident(NamedTuple):
    """A player's standing in Redis, and the one that the histogram counts in DynamoDB. Empty for none."""

    player_id: str
    standing: bytes
    stored: bytes


@dataclass(frozen=True)
class EvictionBatch:
    """Players whose DynamoDB items are now the keeper's to write."""

    version: int
    # The number that the shard gave this write.
    write: int
    # No entry that is only in DynamoDB sorts before it. `None`: there is no such entry.
    floor: bytes | None
    # How many entries sort before the floor.
    hot: int
    histogram: bytes
    # An earlier keeper claimed these players and never finished, so their items could be in either state.
    inherited: bool
    residents: list[Resident]
