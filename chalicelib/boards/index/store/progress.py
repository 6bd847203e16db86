"""How far each piece of a rebuild has come, in the `data` table: `rebuild#generation`, piece."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from chalicelib.backends.dynamodb import ConditionFailed, Item, Table
from chalicelib.boards.model.board import Layout


class Progress(msgspec.Struct, frozen=True):
    partitions_done: int = 0
    done: bool = False


@dataclass
class RebuildProgress:
    table: Table

    def all(self, layout: Layout) -> dict[int, Progress]:
        items = self.table.query(_pk(layout))
        return {int(item["sk"]): msgspec.json.decode(item["doc"], type=Progress) for item in items}

    def save(self, layout: Layout, piece: int, progress: Progress) -> None:
        """A piece that is done stays done, whatever a slower run of the same task reports."""
        with suppress(ConditionFailed):
            self.table.put(
                _item(layout, piece, progress), "attribute_not_exists(pk) OR done = :no", {"no": False}
            )

    def save_all(self, layout: Layout, finished: Mapping[int, Progress]) -> None:
        self.table.put_many(_item(layout, piece, progress) for piece, progress in finished.items())

    def delete(self, layout: Layout) -> None:
        self.table.delete_partition(_pk(layout))


def _item(layout: Layout, piece: int, progress: Progress) -> Item:
    return {
        "pk": _pk(layout),
        "sk": str(piece),
        "done": progress.done,
        "doc": msgspec.json.encode(progress).decode(),
    }


def _pk(layout: Layout) -> str:
    return f"rebuild#{layout.generation}"
