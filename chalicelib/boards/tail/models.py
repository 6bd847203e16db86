"""One shard of a ranking that has a tail, and the batches in which its entries are evicted."""

from dataclasses import dataclass
from math import ceil, isqrt
from typing import NamedTuple

import msgspec

from chalicelib.boards.model.board import Board, Layout
from chalicelib.clock import MINUTE

# How long an evictor's lease lasts. Each batch renews it.
LEASE = 2 * MINUTE
PLAYERS_PER_BATCH = 500


class TailShard(msgspec.Struct, frozen=True):
    layout: Layout
    index: int = msgspec.field(name="shard")
    ranking: str
    head_width: int

    @classmethod
    def of(cls, board: Board, layout: Layout, index: int, ranking: str) -> "TailShard":
        return cls(layout, index, ranking, board.ordering.head_width)

    @property
    def share(self) -> int:
        """This shard's share of the board's `hotLimit`."""
        assert self.layout.hot_limit is not None
        return ceil(self.layout.hot_limit / self.layout.shards)

    @property
    def buffer(self) -> int:
        """Extra entries kept in Redis, because players drop out of the top and hashing spreads them unevenly."""
        return self.share // 4 + 8 * isqrt(self.share) + 8

    @property
    def max_hot(self) -> int:
        return self.share + self.buffer

    @property
    def min_hot(self) -> int:
        """Below this, the top is refilled from the tail."""
        return self.share + self.buffer // 2

    def key(self, player_id: str, standing: bytes) -> bytes:
        return standing[: self.head_width] + player_id.encode()

    def player(self, key: bytes) -> str:
        return key[self.head_width :].decode()


class EvictorLease(NamedTuple):
    shard: TailShard
    holder: str


class BatchPlayer(NamedTuple):
    """A player's standing in Redis, and the one that the histogram counts in DynamoDB. Either may be empty."""

    player_id: str
    standing: bytes
    stored: bytes


@dataclass(frozen=True)
class EvictionBatch:
    """The players whose DynamoDB items the evictor may write, and the state of their shard."""

    version: int
    # The fencing token. It rises with each batch, and each time that one is resumed.
    number: int
    # The number that the shard gave this write.
    write_number: int
    # Every entry that sorts before this is in Redis. `None` if all entries are.
    cutoff: bytes | None
    # How many entries sort before the cutoff.
    hot: int
    histogram: bytes
    # An earlier evictor began this batch and did not commit it, so each item may be old or new.
    resumed: bool
    players: list[BatchPlayer]
