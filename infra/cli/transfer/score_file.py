"""The rows of a table as the bodies of submissions."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import msgspec

from chalicelib.amounts import scale, unscale
from chalicelib.errors import quoted
from chalicelib.text import checked_code, checked_id, checked_json
from infra.cli.output import Failure, encode
from infra.cli.tables.columns import folded, listed
from infra.cli.tables.json_lines import parse_json
from infra.cli.tables.moments import MomentReader
from infra.cli.tables.quoting import TOTAL_LABEL
from infra.cli.tables.rows import BadCell, BadRow, Row
from infra.cli.tables.table import Table
from infra.cli.transfer.score_columns import OCCASION_HEADINGS
from infra.cli.transfer.submission_ids import SubmissionIds


@dataclass(frozen=True)
class Target:
    """What must be known of the board. `decimals` is None on a dry run without one."""

    decimals: int | None = None
    subscores: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Score:
    line: int
    body: dict[str, Any]


@dataclass(frozen=True, slots=True)
class TotalsRow:
    line: int


class ScoreFile:
    def __init__(self, table: Table, target: Target, moments: MomentReader, source: str | None) -> None:
        self._table = table
        self._target = target
        self._moments = moments
        self._source = source
        self._at = table.columns
        self._subscores = [heading for role, heading in self._at.items() if role.startswith("subscore ")]
        self._metadata = [heading for role, heading in self._at.items() if role.startswith("metadata ")]
        self.occasions = sorted((h for h in table.unused if folded(h) in OCCASION_HEADINGS), key=folded)
        if len(self._subscores) < len(target.subscores) and "subscores" not in self._at:
            raise Failure(
                f"The board needs the subscores {listed(target.subscores)}, and the columns are "
                f"{listed(table.headings)}. Name each, in order, with --subscore-column"
            )
        table.expect_numbers([self._at["score"], *self._subscores], target.decimals)

    def __iter__(self) -> Iterator[Score | BadRow | TotalsRow]:
        """A row labelled as a total is one if it holds the sum. If not it is a player, unless it ends the file."""
        total, subtotal = Decimal(0), Decimal(0)
        doubtful = None
        with closing(SubmissionIds()) as ids:
            for item in self._table.read(lambda row: (self._score(row, ids), self._is_labelled_total(row))):
                if doubtful:
                    yield doubtful
                    doubtful = None
                if isinstance(item, BadRow):
                    yield item
                    continue
                score, labelled = item
                if labelled and score.body["score"] in (total, subtotal):
                    subtotal = Decimal(0)
                    yield TotalsRow(score.line)
                    continue
                total, subtotal = total + score.body["score"], subtotal + score.body["score"]
                if labelled:
                    doubtful = score
                else:
                    yield score
        if doubtful:
            yield BadRow(
                doubtful.line, "this looks like a totals row. If it is a player, put ' before the name"
            )

    def _is_labelled_total(self, row: Row) -> bool:
        label = row.cells.get(self._at["player"])
        return not self._table.is_json and bool(TOTAL_LABEL.fullmatch(str(label)))

    def _score(self, row: Row, ids: SubmissionIds) -> Score:
        table, at = self._table, self._at
        if (player := table.text(row, at["player"])) is None:
            raise BadCell(f"{at['player']} is empty")
        region = table.text(row, at.get("region"))
        content = {
            "playerId": checked_id(player, at["player"]),
            "score": self._amount(row.cells.get(at["score"]), at["score"]),
            "subscores": self._subscores_of(row),
            "region": region and checked_code(region, at["region"]),
            "achievedAt": self._achieved_at(row),
            "metadata": self._metadata_of(row),
        }
        body = {name: value for name, value in content.items() if value is not None}
        if given := table.text(row, at.get("submission id")):
            body["submissionId"] = checked_id(given, at["submission id"])
        else:
            occasion = [
                ascii(str(cell)) for h in self.occasions if (cell := row.cells.get(h)) not in (None, "")
            ]
            body["submissionId"] = ids.next_for([body, occasion, self._source])
        return Score(row.line, body)

    def _amount(self, cell: object, label: str) -> Decimal | int:
        """In one spelling, so that 12, 12.0 and 1.2e1 make the same id."""
        if (number := self._table.as_number(cell, label)) is None:
            raise BadCell(f"{label} is empty")
        decimals = self._target.decimals
        if decimals is None:
            decimals = 0 if number == number.to_integral_value() else 6
        return unscale(scale(number, decimals, label), decimals)

    def _subscores_of(self, row: Row) -> list[Decimal | int] | None:
        if "subscores" not in self._at:
            return [self._amount(row.cells.get(heading), heading) for heading in self._subscores] or None
        heading = self._at["subscores"]
        if not isinstance(values := self._json_in(row, heading), list | None):
            raise BadCell(f"{heading} must be a JSON list")
        return [self._amount(value, heading) for value in values or []] or None

    def _achieved_at(self, row: Row) -> str | None:
        heading = self._at.get("achieved at", "")
        if not heading or (cell := row.cells.get(heading)) in (None, ""):
            return None
        try:
            return self._moments.parse(str(cell).strip()).isoformat().replace("+00:00", "Z")
        except BadCell as fault:
            raise BadCell(f"{heading} {fault}") from None

    def _metadata_of(self, row: Row) -> msgspec.Raw | None:
        value = self._json_in(row, self._at["metadata"]) if "metadata" in self._at else None
        cells = {
            h: row.cells.get(h) if self._table.is_json else self._table.text(row, h) for h in self._metadata
        }
        if fields := {heading: cell for heading, cell in cells.items() if cell is not None}:
            if not isinstance(value, dict | None):
                raise BadCell("metadata must be a JSON object for other columns to be added to it")
            value = (value or {}) | fields
        try:
            return None if value is None else msgspec.Raw(checked_json(encode(value), "metadata"))
        except (UnicodeError, RecursionError):
            raise BadCell("metadata holds invalid Unicode, or is nested too deeply") from None

    def _json_in(self, row: Row, heading: str) -> object:
        if self._table.is_json:
            return row.cells.get(heading)
        if (text := self._table.text(row, heading)) is None:
            return None
        try:
            return parse_json(text)
        except BadCell as fault:
            raise BadCell(f"{heading} {quoted(text)}: {fault}") from None
