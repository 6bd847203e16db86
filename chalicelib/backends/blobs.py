"""Bytes of any length in DynamoDB, whose items hold 400 KB. A blob is written once, under a name never used again."""

import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from chalicelib.backends.dynamodb import Key, Table

PART_BYTES = 350_000


@dataclass
class Blobs:
    """Each blob has its own partition key, so that writing many at once does not overload a partition."""

    table: Table

    def put_many(self, blobs: Mapping[str, bytes]) -> None:
        items = []
        for name, content in blobs.items():
            packed = zlib.compress(content, level=1)
            starts = range(0, len(packed), PART_BYTES)
            for part, start in enumerate(starts):
                pk, sk = _key(name, part)
                items.append(
                    {"pk": pk, "sk": sk, "parts": len(starts), "data": packed[start : start + PART_BYTES]}
                )
        self.table.put_many(items)

    def get_many(self, names: Collection[str]) -> dict[str, bytes]:
        """Leaves out a blob that is deleted, wholly or in part."""
        items = self.table.get_many(_key(name, 0) for name in names)
        keys = {
            name: [_key(name, part) for part in range(first["parts"])]
            for name in names
            if (first := items.get(_key(name, 0)))
        }
        items |= self.table.get_many(key for own in keys.values() for key in own[1:])
        return {
            name: zlib.decompress(b"".join(items[key]["data"] for key in own))
            for name, own in keys.items()
            if all(key in items for key in own)
        }

    def delete_many(self, names: Iterable[str]) -> None:
        self.table.delete_many(
            (item["pk"], item["sk"]) for name in names for item in self.table.query(_key(name, 0)[0])
        )


def _key(name: str, part: int) -> Key:
    return f"blob#{name}", str(part)
