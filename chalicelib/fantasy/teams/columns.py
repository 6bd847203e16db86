"""The name and shape of an immutable array of equal cells. Numbers in one are little-endian."""

import secrets

import msgspec

from chalicelib.errors import Unavailable


class Column(msgspec.Struct, frozen=True, array_like=True, cache_hash=True):
    name: str
    length: int
    width: int = 1
    durable: bool = False


class ColumnLost(Unavailable):
    def __init__(self) -> None:
        super().__init__("These standings are being rebuilt; try again", code="rebuilding")


def new_token() -> str:
    """Names a set of columns, so that two functions doing the same work never write over each other."""
    return secrets.token_hex(10)
