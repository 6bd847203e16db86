"""Turns the rows of a table into submissions."""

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
from infra.cli.tables.columns import listed, normalized
from infra.cli.tables.escaping import TOTAL_LABEL
from infra.cli.tables.json_lines import parse_json
from infra.cli.tables.rows import BadCell, BadRow, Row
from infra.cli.tables.table import Table
from infra.cli.tables.times import TimeParser
from infra.cli.transfer.score_columns import GAME_HEADINGS
from infra.cli.transfer.submission_ids import SubmissionIds


@dataclass(frozen=True)
class ImportSettings:
    """The board's settings that affect reading. `decimals` is None on a dry run without a board."""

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
    def __init__(self, table: Table, board: ImportSettings, times: TimeParser, source: str | None) -> None:
        self._table = table
        self._board = board
        self._times = times
        self._source = source
        self._columns = table.columns
        self._subscores = [heading for role, heading in self._columns.items() if role.startswith("subscore ")]
        self._metadata = [heading for role, heading in self._columns.items() if role.startswith("metadata ")]
        self._game_columns = sorted(
            (h for h in table.unused if normalized(h) in GAME_HEADINGS), key=normalized
        )
        if len(self._subscores) < len(board.subscores) and "subscores" not in self._columns:
            raise Failure(
                f"The board needs the subscores {listed(board.subscores)}, and the columns are "
                f"{listed(table.headings)}. Name each, in order, with --subscore-column"
            )
        table.expect_numbers([self._columns["score"], *self._subscores], board.decimals)

    def __iter__(self) -> Iterator[Score | BadRow | TotalsRow]:
        """A row labelled "Total" is a totals row if its score is the sum of the rows above.

        Otherwise it is a player of that name, except on the last row, where it is refused as ambiguous.
        """
        total, subtotal = Decimal(0), Decimal(0)
        possible_total = None
        with closing(SubmissionIds()) as ids:
            for item in self._table.read(lambda row: (self._score(row, ids), self._is_labelled_total(row))):
                if possible_total:
                    yield possible_total
                    possible_total = None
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
                    possible_total = score
                else:
                    yield score
        if possible_total:
            yield BadRow(
                possible_total.line, "this looks like a totals row. If it is a player, put ' before the name"
            )

    def _is_labelled_total(self, row: Row) -> bool:
        label = row.cells.get(self._columns["player"])
        return not self._table.is_json and bool(TOTAL_LABEL.fullmatch(str(label)))

    def _score(self, row: Row, ids: SubmissionIds) -> Score:
        table, columns = self._table, self._columns
        if (player := table.text(row, columns["player"])) is None:
            raise BadCell(f"{columns['player']} is empty")
        region = table.text(row, columns.get("region"))
        content = {
            "playerId": checked_id(player, columns["player"]),
            "score": self._amount(row.cells.get(columns["score"]), columns["score"]),
            "subscores": self._subscores_of(row),
            "region": region and checked_code(region, columns["region"]),
            "achievedAt": self._achieved_at(row),
            "metadata": self._metadata_of(row),
        }
        body = {name: value for name, value in content.items() if value is not None}
        if given := table.text(row, columns.get("submission id")):
            body["submissionId"] = checked_id(given, columns["submission id"])
        else:
            game = [
                ascii(str(cell)) for h in self._game_columns if (cell := row.cells.get(h)) not in (None, "")
            ]
            body["submissionId"] = ids.next_for([body, game, self._source])
        return Score(row.line, body)

    def _amount(self, cell: object, label: str) -> Decimal | int:
        """Normalized, so that 12, 12.0 and 1.2e1 give the same submission id."""
        if (number := self._table.number(cell, label)) is None:
            raise BadCell(f"{label} is empty")
        decimals = self._board.decimals
        if decimals is None:
            decimals = 0 if number == number.to_integral_value() else 6
        return unscale(scale(number, decimals, label), decimals)

    def _subscores_of(self, row: Row) -> list[Decimal | int] | None:
        if "subscores" not in self._columns:
            return [self._amount(row.cells.get(heading), heading) for heading in self._subscores] or None
        heading = self._columns["subscores"]
        if not isinstance(values := self._json_in(row, heading), list | None):
            raise BadCell(f"{heading} must be a JSON list")
        return [self._amount(value, heading) for value in values or []] or None

    def _achieved_at(self, row: Row) -> str | None:
        heading = self._columns.get("achieved at", "")
        if not heading or (cell := row.cells.get(heading)) in (None, ""):
            return None
        try:
            return self._times.parse(str(cell).strip()).isoformat().replace("+00:00", "Z")
        except BadCell as error:
            raise BadCell(f"{heading} {error}") from None

    def _metadata_of(self, row: Row) -> msgspec.Raw | None:
        value = self._json_in(row, self._columns["metadata"]) if "metadata" in self._columns else None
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
        except BadCell as error:
            raise BadCell(f"{heading} {quoted(text)}: {error}") from None
