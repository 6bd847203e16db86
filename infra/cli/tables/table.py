"""One way to read a table, whatever its format.

with open_table(path, columns, FileOptions()) as table:
    table.expect_numbers(["goals"])
    for goals in table.read(lambda row: table.number(row.cells["goals"], "goals")):
        ...  # A number, or a BadRow.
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
from infra.cli.tables.escaping import from_cell
from infra.cli.tables.json_lines import JsonLinesFile, is_json_lines
from infra.cli.tables.lines import Lines, open_lines
from infra.cli.tables.numbers import DecimalMark, find_decimal_mark, parse_number
from infra.cli.tables.rows import BadCell, BadRow, Row

T = TypeVar("T")

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class FileOptions:
    """The user's flags for a file. Anything left as None is detected."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal_mark: DecimalMark | None = None
    has_header: bool = True
    ignored: Sequence[str] = ()


class Table:
    """`columns` maps each role that was found to its heading. `notes` tell the user what was guessed."""

    def __init__(self, lines: Lines, columns: Sequence[Column], options: FileOptions) -> None:
        self.lines = lines
        self._file: DelimitedFile | JsonLinesFile
        if options.delimiter is None and is_json_lines(lines):
            self._file = JsonLinesFile(lines, columns, ignored=options.ignored)
        else:
            delimiter = _delimiter(options.delimiter)
            self._file = DelimitedFile(
                lines, columns, delimiter, has_header=options.has_header, ignored=options.ignored
            )
        self.is_json = self._file.delimiter is None
        self.headings = [heading for heading in self._file.headings if heading]
        self.columns = self._file.columns
        player = self.columns.get("player", "")
        names = ((row.line, str(row.cells.get(player))) for row in self._file if isinstance(row, Row))
        self.notes = [text for text in (lines.encoding_note(names), *self._file.notes) if text]
        self._mark = options.decimal_mark

    @property
    def unused(self) -> list[str]:
        return [heading for heading in self.headings if heading not in self.columns.values()]

    def expect_numbers(self, headings: Sequence[str], places: int | None = None) -> None:
        """Infers the decimal mark from every cell of these columns. Call it before `number`."""
        if self._mark is not None:
            return
        cells = (
            (row.line, cell.strip())
            for row in self._file
            if isinstance(row, Row)
            for heading in headings
            if isinstance(cell := row.cells.get(heading), str)
        )
        self._mark = find_decimal_mark(cells, self._file.delimiter, places)
        if self._mark is DecimalMark.COMMA:
            self.notes.append("Numbers have a decimal comma.")

    def read(self, convert: Callable[[Row], T]) -> Iterator[T | BadRow]:
        """Applies `convert` to each row. It may raise `BadCell` or `InvalidInput` to refuse that row."""
        for row in self._file:
            try:
                yield row if isinstance(row, BadRow) else convert(row)
            except (BadCell, InvalidInput) as error:
                yield BadRow(row.line, str(error))

    def text(self, row: Row, heading: str | None) -> str | None:
        """None where the cell is empty or there is no such column."""
        match cell := row.cells.get(heading) if heading else None:
            case None | "":
                return None
            case str():
                try:
                    return cell if self.is_json else from_cell(cell)
                except BadCell as error:
                    raise BadCell(f"{heading} {error}") from None
            case int() if not isinstance(cell, bool):
                return str(cell)
        raise BadCell(f"{heading} must be text or a whole number, not {quoted(str(cell))}")

    def number(self, cell: object, label: str) -> Decimal | None:
        match cell:
            case None | "":
                return None
            case str():
                assert self._mark is not None, "expect_numbers comes first"
                try:
                    return parse_number(cell.strip(), self._mark)
                except BadCell as error:
                    raise BadCell(f"{label} {error}") from None
            case int() | Decimal() if not isinstance(cell, bool):
                return Decimal(cell)
        raise BadCell(f"{label} must be a number, not {quoted(str(cell))}")


@contextmanager
def open_table(path: Path, columns: Sequence[Column], options: FileOptions) -> Iterator[Table]:
    """Put the least ambiguous required column first: it decides which of several side-by-side tables is read."""
    with open_lines(path, options.encoding) as lines:
        yield Table(lines, columns, options)


def _delimiter(given: str | None) -> str | None:
    delimiter = _DELIMITER_NAMES.get(given or "", given)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n '):
        raise Failure("--delimiter must be one character other than a space or a quote, or the word tab")
    return delimiter
