"""A column is an immutable array of fixed-width cells, in Redis or DynamoDB. Its numbers are little-endian."""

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
    """A unique prefix for column names, so two functions doing the same work never overwrite each other."""
    return secrets.token_hex(10)
