"""Open sockets with their subscriptions, one DynamoDB item each."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import msgspec

from chalicelib.backends.dynamodb import Key, Table
from chalicelib.backends.records import read_revision, revise
from chalicelib.push.models import Connection

# Connections are spread over this many partition keys. Each key takes 1,000 writes a second, and
# API Gateway opens 500 connections a second by default.
BUCKETS = 4

_decode = msgspec.json.Decoder(Connection).decode


@dataclass
class ConnectionStore:
    table: Table

    def get(self, connection_id: str) -> Connection | None:
        _, document = read_revision(self.table, _key(connection_id))
        return _decode(document) if document else None

    def get_many(self, connection_ids: Iterable[str]) -> list[Connection]:
        return [_decode(item["doc"]) for item in self.table.get_many(map(_key, connection_ids)).values()]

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

        revise(self.table, _key(connection_id), edit_document)
        return before

    def delete(self, connection_id: str) -> None:
        self.table.delete(_key(connection_id))

    def buckets_in_use(self) -> list[int]:
        return [n for n in range(BUCKETS) if next(self.table.query(_bucket_pk(n), page_size=1), None)]

    def all_in(self, bucket: int) -> Iterator[Connection]:
        return (_decode(item["doc"]) for item in self.table.query(_bucket_pk(bucket)))


def _key(connection_id: str) -> Key:
    return _bucket_pk(zlib.crc32(connection_id.encode()) % BUCKETS), connection_id


def _bucket_pk(bucket: int) -> str:
    return f"socket#{bucket}"
