"""How far each piece of a rebuild has come, so that any function can take it up."""

import msgspec

from chalicelib.backends.dynamodb import ConditionFailed, Table
from chalicelib.boards.index.models import Progress
from chalicelib.boards.model.board import Layout


class RebuildProgress:
    def __init__(self, table: Table) -> None:
        self._table = table

    def all(self, layout: Layout) -> dict[int, Progress]:
        items = self._table.query(_pk(layout))
        return {int(item["sk"]): msgspec.json.decode(item["doc"], type=Progress) for item in items}

    def save(self, layout: Layout, piece: int, progress: Progress) -> None:
        """A piece that is done stays done, whatever a slower twin reports."""
        document = msgspec.json.encode(progress).decode()
        item = {"pk": _pk(layout), "sk": str(piece), "done": progress.done, "doc": document}
        try:
            self._table.put(item, "attribute_not_exists(pk) OR done = :no", {"no": False})
        except ConditionFailed:
            return

    def forget(self, layout: Layout) -> None:
        self._table.delete_many((item["pk"], item["sk"]) for item in self._table.query(_pk(layout)))


def _pk(layout: Layout) -> str:
    return f"rebuild#{layout.generation}"
