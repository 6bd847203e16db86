"""One way to read a table, whatever its format.

wanted = [Column("player", "--player-column", [["playerId"], ["player"]], given, required=True)]
with open_table(path, wanted, Layout()) as table:
    table.expect_numbers(["goals"])
    for item in table.read(lambda row: (table.text(row, table.columns["player"]), table.number(row, "goals"))):
        ...  # A BadRow, or what the function returned.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from chalicelib.errors import InvalidInput, quoted
from infra.cli.output import Failure
from infra.cli.tables.columns import Column
from infra.cli.tables.delimited import DelimitedFile
from infra.cli.tables.json_lines import JsonLinesFile, holds_json_lines
from infra.cli.tables.lines import Lines, open_lines
from infra.cli.tables.numbers import DecimalMark, find_decimal_mark, parse_number
from infra.cli.tables.quoting import from_cell
from infra.cli.tables.rows import BadCell, BadRow, Row

T = TypeVar("T")

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Layout:
    """What the user has said about a file. The rest is found out."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal_mark: DecimalMark | None = None
    has_header: bool = True
    ignored: Sequence[str] = ()


class Table:
    """`columns` maps each role that was found to its heading. `remarks` are guesses worth showing."""

    def __init__(self, lines: Lines, columns: Sequence[Column], layout: Layout) -> None:
        self.lines = lines
        self._file: DelimitedFile | JsonLinesFile
        if layout.delimiter is None and holds_json_lines(lines):
            self._file = JsonLinesFile(lines, columns, ignored=layout.ignored)
        else:
            self._file = DelimitedFile(
                lines,
                columns,
                separator=_separator(layout.delimiter),
                has_header=layout.has_header,
                ignored=layout.ignored,
            )
        self.is_json = self._file.separator is None
        self.headings = [heading for heading in self._file.headings if heading]
        self.columns = self._file.columns
        player = self.columns.get("player", "")
        names = ((row.line, str(row.cells.get(player))) for row in self._file if isinstance(row, Row))
        self.remarks = [remark for remark in (lines.encoding_note(names), *self._file.remarks) if remark]
        self._mark = layout.decimal_mark

    @property
    def unused(self) -> list[str]:
        return [heading for heading in self.headings if heading not in self.columns.values()]

    def expect_numbers(self, headings: Sequence[str], places: int | None = None) -> None:
        """Settles the decimal mark from every cell of these columns. Call it before `number`."""
        if self._mark is not None:
            return
        cells = (
            (row.line, cell.strip())
            for row in self._file
            if isinstance(row, Row)
            for heading in headings
            if isinstance(cell := row.cells.get(heading), str)
        )
        self._mark = find_decimal_mark(cells, self._file.separator, places)
        if self._mark is DecimalMark.COMMA:
            self.remarks.append("Numbers have a decimal comma.")

    def read(self, convert: Callable[[Row], T]) -> Iterator[T | BadRow]:
        """Each row through `convert`, which may raise `BadCell` or `InvalidInput` to refuse that row."""
        for row in self._file:
            try:
                yield row if isinstance(row, BadRow) else convert(row)
            except (BadCell, InvalidInput) as fault:
                yield BadRow(row.line, str(fault))

    def text(self, row: Row, heading: str | None) -> str | None:
        """None where the cell is empty or there is no such column."""
        match cell := row.cells.get(heading) if heading else None:
            case None | "":
                return None
            case str():
                try:
                    return cell if self.is_json else from_cell(cell)
                except BadCell as fault:
                    raise BadCell(f"{heading} {fault}") from None
            case int() if not isinstance(cell, bool):
                return str(cell)
        raise BadCell(f"{heading} must be text or a whole number, not {quoted(str(cell))}")

    def number(self, row: Row, heading: str | None) -> Decimal | None:
        return self.as_number(row.cells.get(heading), heading) if heading else None

    def as_number(self, cell: object, label: str) -> Decimal | None:
        match cell:
            case None | "":
                return None
            case str():
                assert self._mark is not None, "expect_numbers comes first"
                try:
                    return parse_number(cell.strip(), self._mark)
                except BadCell as fault:
                    raise BadCell(f"{label} {fault}") from None
            case int() | Decimal() if not isinstance(cell, bool):
                return Decimal(cell)
        raise BadCell(f"{label} must be a number, not {quoted(str(cell))}")


@contextmanager
def open_table(path: Path, columns: Sequence[Column], layout: Layout) -> Iterator[Table]:
    """List first the required column that is least likely to be mistaken: the rest are sought beside it."""
    with open_lines(path, layout.encoding) as lines:
        yield Table(lines, columns, layout)


def _separator(given: str | None) -> str | None:
    separator = _SEPARATOR_NAMES.get(given or "", given)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n '):
        raise Failure("--delimiter must be one character other than a space or a quote, or the word tab")
    return separator
