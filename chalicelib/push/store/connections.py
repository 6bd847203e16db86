"""Open sockets with their subscriptions, one DynamoDB item each."""

import zlib
from collections.abc import Callable, Iterable, Iterator

import msgspec

from chalicelib.backends.dynamodb import Key, Table
from chalicelib.backends.records import read_revision, revise
from chalicelib.push.models import Connection

# Each takes 1,000 writes a second, and API Gateway opens 500 connections a second by default.
PARTITIONS = 4

_decode = msgspec.json.Decoder(Connection).decode


class Connections:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self, connection_id: str) -> Connection | None:
        _, document = read_revision(self._table, _key(connection_id))
        return _decode(document) if document else None

    def get_many(self, connection_ids: Iterable[str]) -> list[Connection]:
        return [_decode(item["doc"]) for item in self._table.get_many(map(_key, connection_ids)).values()]

    def change(
        self, connection_id: str, edit: Callable[[Connection | None], Connection | None]
    ) -> Connection | None:
        """Stores `edit(current)` unless that is `None`, and returns the connection as it was before."""
        before = None

        def edit_document(document: str) -> str:
            nonlocal before
            before = _decode(document) if document else None
            edited = edit(before)
            return document if edited is None else msgspec.json.encode(edited).decode()

        revise(self._table, _key(connection_id), edit_document)
        return before

    def delete(self, connection_id: str) -> None:
        self._table.delete(_key(connection_id))

    def partitions_in_use(self) -> list[int]:
        return [p for p in range(PARTITIONS) if next(self._table.query(_partition_key(p), page_size=1), None)]

    def all_in(self, partition: int) -> Iterator[Connection]:
        return (_decode(item["doc"]) for item in self._table.query(_partition_key(partition)))


def _key(connection_id: str) -> Key:
    return _partition_key(zlib.crc32(connection_id.encode()) % PARTITIONS), connection_id


def _partition_key(partition: int) -> str:
    return f"socket#{partition}"
