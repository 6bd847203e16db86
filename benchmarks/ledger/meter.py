"""Counts what AWS would bill, from the requests that the app makes and the replies that it gets.

DynamoDB's rules: a write takes a unit for each KB of the item, before or after it, whichever is larger. So does each
index entry that changes, and a write whose condition fails. A consistent read takes a unit for each 4 KB, and a
transaction twice the units. Each stored item and index entry has 100 bytes of overhead.
"""

import json
from base64 import b64decode
from collections import Counter
from typing import Any

from infra.aws.resources import TABLES

Item = dict[str, dict[str, Any]]

_OVERHEAD = 100
_S3_WRITES = ("PutObject", "ListObjectsV2")  # A list is priced as a put, and a delete is free.


class Meter:
    """It keeps a copy of the tables, so it must see every write from the first."""

    def __init__(self, dynamodb: Any, s3: Any) -> None:
        self.counts: Counter[str] = Counter()
        self._items: dict[tuple[str, str, str], Item] = {}
        self._s3 = s3
        dynamodb.meta.events.register("before-call.dynamodb.*", self._remember)
        dynamodb.meta.events.register("after-call.dynamodb.*", self._count_dynamodb)
        s3.meta.events.register("after-call.s3.*", self._count_s3)

    def dynamodb_bytes(self, epoch_second: int) -> int:
        """Without the items that have expired, which DynamoDB deletes at no charge."""
        return sum(
            size_of(stored) + _OVERHEAD
            for (table, _, _), item in self._items.items()
            if "expires" not in item or int(item["expires"]["N"]) > epoch_second
            for stored in (item, *_index_entries(table, item).values())
        )

    def s3_bytes(self) -> int:
        counts, pages = self.counts.copy(), self._s3.get_paginator("list_objects_v2")
        total = sum(
            found["Size"]
            for bucket in self._s3.list_buckets()["Buckets"]
            for page in pages.paginate(Bucket=bucket["Name"])
            for found in page.get("Contents", ())
        )
        self.counts = counts
        return total

    def _remember(self, params: dict[str, Any], context: dict[str, Any], **_: Any) -> None:
        context["metered"] = params["body"]

    def _count_s3(self, model: Any, **_: Any) -> None:
        if model.name != "DeleteObjects":
            self.counts["s3_puts" if model.name in _S3_WRITES else "s3_gets"] += 1

    def _count_dynamodb(self, http_response: Any, model: Any, context: dict[str, Any], **_: Any) -> None:
        request, reply = json.loads(context["metered"]), json.loads(http_response.content or "{}")
        done, table = http_response.status_code == 200, request.get("TableName")
        match model.name:
            case "PutItem" | "DeleteItem":
                self._write(table, request, request.get("Item"), done)
            case "UpdateItem":
                self._write(table, request, reply["Attributes"] if done else None, done)
            case "BatchWriteItem":
                for table, writes in request["RequestItems"].items():
                    for write in (write for wrapped in writes for write in wrapped.values()):
                        self._write(table, write, write.get("Item"), done)
            case "TransactWriteItems":
                for write in (write for wrapped in request["TransactItems"] for write in wrapped.values()):
                    self._write(write["TableName"], write, write.get("Item"), done, times=2)
            case "GetItem":
                self._read(reply.get("Item", {}))
            case "BatchGetItem":
                for table, wanted in request["RequestItems"].items():
                    for key in wanted["Keys"]:
                        self._read(self._items.get(_key(table, key), {}))
            case "Query":
                self._read(*reply["Items"])
            case other:
                raise NotImplementedError(f"The meter has no rule for {other}")

    def _write(self, table: str, write: dict[str, Any], new: Item | None, done: bool, times: int = 1) -> None:
        key = _key(table, write.get("Key") or write["Item"])
        old, new = self._items.get(key, {}), new or {}
        self.counts["write_units"] += times * _units(max(size_of(old), size_of(new)), 1024)
        if not done:
            return
        before, after = _index_entries(table, old), _index_entries(table, new)
        for index in before.keys() | after.keys():
            if before.get(index) != after.get(index):
                entries = filter(None, (before.get(index), after.get(index)))
                self.counts["write_units"] += sum(_units(size_of(entry), 1024) for entry in entries)
        if new:
            self._items[key] = new
        else:
            self._items.pop(key, None)

    def _read(self, *items: Item) -> None:
        self.counts["read_units"] += _units(sum(map(size_of, items)), 4096)


def size_of(item: Item) -> int:
    return sum(len(name.encode()) + _value_size(*next(iter(typed.items()))) for name, typed in item.items())


def _value_size(kind: str, value: Any) -> int:
    if kind == "N":
        return 1 + (len(value.strip("-0")) + 1) // 2
    return 1 if kind == "BOOL" else len(b64decode(value) if kind == "B" else value.encode())


def _units(size: int, unit: int) -> int:
    return max(1, -(-size // unit))


def _key(table: str, item: Item) -> tuple[str, str, str]:
    return table, item["pk"]["S"], item["sk"]["S"]


def _index_entries(table: str, item: Item) -> dict[str, Item]:
    """Every index holds keys only."""
    spec = next(spec for spec in TABLES if table.endswith(spec.name))
    return {
        index: {name: item[name] for name in ("pk", "sk", attribute)}
        for index, attribute in (*spec.indexes, *spec.local_indexes)
        if attribute in item
    }
