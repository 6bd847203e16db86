"""How far a rebuild has come, in the `data` table's partition `rebuild#generation`."""

from contextlib import suppress
from dataclasses import dataclass

from chalicelib.backends.dynamodb import ConditionFailed, Table
from chalicelib.boards.ledger.ranges import EVERYONE, Range
from chalicelib.boards.model.board import Layout


@dataclass
class RebuildProgress:
    table: Table

    def plan(self, layout: Layout, pieces: int) -> None:
        """Divides the players among this many pieces, unless they have been divided already."""
        with suppress(ConditionFailed):
            self.table.put({"pk": _pk(layout), "sk": "plan", "pieces": pieces}, "attribute_not_exists(pk)")

    def remaining(self, layout: Layout) -> dict[int, Range] | None:
        """The players that each unfinished piece has yet to load. `None` if there is no plan."""
        items = {item["sk"]: item for item in self.table.query(_pk(layout))}
        if "plan" not in items:
            return None
        pieces, remaining = items["plan"]["pieces"], {}
        for piece in range(pieces):
            start, stop = EVERYONE.part(piece, pieces)
            if (position := items.get(f"piece-{piece}", {}).get("reached", start)) < stop:
                remaining[piece] = Range(position, stop)
        return remaining

    def save(self, layout: Layout, piece: int, position: int) -> None:
        """A piece never goes back, whatever a slower run of the same task reports."""
        with suppress(ConditionFailed):
            item = {"pk": _pk(layout), "sk": f"piece-{piece}", "reached": position}
            self.table.put(item, "attribute_not_exists(pk) OR reached < :position", {"position": position})

    def delete(self, layout: Layout) -> None:
        self.table.delete_partition(_pk(layout))


def _pk(layout: Layout) -> str:
    return f"rebuild#{layout.generation}"
