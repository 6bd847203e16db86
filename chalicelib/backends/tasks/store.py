"""The `tasks` table.

    pk              sk     due
    partition       key    the task's due time, by which a local index orders each partition

The index lets the schedule read the tasks that are due and no others.
"""

import random
import secrets
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import msgspec

from chalicelib.backends.dynamodb import ConditionFailed, Key, Table
from chalicelib.backends.tasks.models import TaskRecord
from chalicelib.errors import Unavailable

# Part of the stored format. A partition takes 1,000 write units a second, and a task uses about ten.
PARTITIONS = 16
PAGE_SIZE = 200
_ATTEMPTS = 12

# A place in the index: a due time and a key.
Position = tuple[str, str]

_decode = msgspec.json.Decoder(TaskRecord).decode


@dataclass
class TaskStore:
    table: Table

    @property
    def partitions(self) -> range:
        return range(PARTITIONS)

    def get(self, key: str) -> TaskRecord | None:
        item = self.table.get(_key(key))
        return _decode(item["doc"]) if item else None

    def change(
        self,
        key: str,
        edit: Callable[[TaskRecord | None], TaskRecord | None],
        expected: TaskRecord | None = None,
    ) -> TaskRecord | None:
        """Stores `edit(current)` by compare-and-set, where `None` is no record.

        The first attempt assumes that the record is `expected`, which saves a read when it is.
        """
        for attempt in range(_ATTEMPTS):
            current = self.get(key) if attempt else expected
            edited = edit(current)
            if edited != current:
                edited = edited and _with_new_revision(edited)
                if self._write(key, current, edited):
                    return edited
                time.sleep(random.uniform(0, min(0.2, 0.005 * (2**attempt - 1))))
            elif attempt:
                return current
        raise Unavailable("Too many changes to a task at once; try again")

    def due(
        self, partition: int, now: int, after: Position | None = None
    ) -> tuple[list[TaskRecord], Position | None]:
        """A page of the tasks due by `now`, earliest first, and where the next page starts if there may be one."""
        pk = str(partition)
        start = after and {"pk": pk, "due": after[0], "sk": after[1]}
        found = self.table.query_local_index(
            "by_due", pk, "due <= :now", {"now": _sortable(now)}, start=start, page_size=PAGE_SIZE
        )
        page = [(item["due"], item["sk"]) for item in islice(found, PAGE_SIZE)]
        items = self.table.get_many((pk, key) for _, key in page)
        records = [_decode(items[pk, key]["doc"]) for _, key in page if (pk, key) in items]
        return records, page[-1] if len(page) == PAGE_SIZE else None

    def replace(self, old: TaskRecord, new: TaskRecord) -> bool:
        """A single compare-and-set. Returns whether the stored record was still `old`."""
        return self._write(old.key, old, _with_new_revision(new))

    def _write(self, key: str, old: TaskRecord | None, new: TaskRecord | None) -> bool:
        condition, values = (
            ("revision = :old", {"old": old.revision}) if old else ("attribute_not_exists(pk)", {})
        )
        pk, sk = _key(key)
        try:
            if new is None:
                self.table.delete((pk, sk), condition, values)
            else:
                document = msgspec.json.encode(new).decode()
                item = {
                    "pk": pk,
                    "sk": sk,
                    "due": _sortable(new.due),
                    "revision": new.revision,
                    "doc": document,
                }
                self.table.put(item, condition, values)
        except ConditionFailed:
            return False
        return True


def _with_new_revision(record: TaskRecord) -> TaskRecord:
    return msgspec.structs.replace(record, revision=secrets.token_hex(8))


def _key(key: str) -> Key:
    return str(zlib.crc32(key.encode()) % PARTITIONS), key


def _sortable(instant: int) -> str:
    return f"{instant:020d}"
