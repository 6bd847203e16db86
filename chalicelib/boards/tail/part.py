"""One shard of one ranking: the unit that has a floor, a histogram and a keeper."""

from math import isqrt

import msgspec

from chalicelib.boards.board import Board, Layout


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
