"""CSV, TSV and the like: finds the delimiter and the header, then reads the rows under it."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import mode

from chalicelib.errors import quoted
from infra.cli.output import Failure
from infra.cli.tables.columns import Column, candidates, in_same_table, match_columns, normalized
from infra.cli.tables.lines import Lines
from infra.cli.tables.rows import BadRow, Row

MAX_COLUMNS = 2000
_HEADER_WITHIN = 100
_SNIFFED_LINES = 20
_MAX_LINES_PER_ROW = 200
_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True, slots=True)
class _Record:
    line: int
    cells: list[str]
    text: str


class DelimitedFile:
    def __init__(
        self,
        lines: Lines,
        columns: Sequence[Column],
        delimiter: str | None,
        *,
        has_header: bool,
        ignored: Sequence[str],
    ) -> None:
        self._lines = lines
        needed = [
            column for column in columns if has_header and (column.required or column.given is not None)
        ]
        self.delimiter = delimiter or _find_delimiter(lines, needed)
        if not (records := _first_records(lines, self.delimiter)):
            raise Failure(f"The file is empty, or has no table of up to {MAX_COLUMNS:,} columns at its start")
        header = _header_among(records, needed) or _likeliest_start(records, needed)
        rows = records[records.index(header) + has_header :]
        self._usual_width = width = mode(len(record.cells) for record in rows or [header])
        self._header_line = header.line if has_header else 0
        self._header = [normalized(cell) for cell in header.cells] if has_header else None
        self.headings = _unique(header.cells) if has_header else [str(i + 1) for i in range(width)]
        self.columns = match_columns(columns, self.headings, ignored)
        self.notes = [f"The header is on line {header.line}."] if self._header_line > 1 else []

        table = set(in_same_table(self.columns.values(), self.headings) if self.columns else self.headings)
        self._table_columns = [
            (i, heading) for i, heading in enumerate(self.headings) if heading in table and heading
        ]
        required = {self.columns[column.role] for column in columns if column.required}
        self._required_come_first = required == set(self.headings[: len(required)])

    def __iter__(self) -> Iterator[Row | BadRow]:
        for record in _records(self._lines, self.delimiter):
            if record.line <= self._header_line:
                continue
            if isinstance(record, BadRow):
                yield record
                continue
            cells = {
                heading: record.cells[i].strip()
                for i, heading in self._table_columns
                if i < len(record.cells)
            }
            if not any(cells.values()) or self._repeats_header(record):
                continue
            if error := self._lines.decoding_error(record.text) or self._shape_error(record):
                yield BadRow(record.line, error)
            else:
                yield Row(record.line, cells)

    def _repeats_header(self, record: _Record) -> bool:
        if self._header is None or len(record.cells) != len(self._header):
            return False
        return all(normalized(cell) == name for cell, name in zip(record.cells, self._header, strict=True))

    def _shape_error(self, record: _Record) -> str | None:
        """Why the row's cells can't be trusted to be under the right headings, if they can't."""
        cells, width = record.cells, len(self.headings)
        unusual = len(cells) != self._usual_width
        if len(cells) > width:
            if any(cell.strip() for cell in cells[width:]) or (unusual and self._has_split_number(cells)):
                return (
                    f"{len(cells)} cells under {width} headings. "
                    f"Put quotes around any value that holds {quoted(self.delimiter)}"
                )
        elif len(cells) <= self._table_columns[-1][0]:
            cut_off = unusual and not record.text.endswith("\n")
            if cut_off or not self._required_come_first:
                return f"only {len(cells)} of {width} cells. Leave a missing value as an empty cell"
        if "\n" in record.text.rstrip("\n") and self._contains_rows(cells):
            last = record.line + record.text.rstrip("\n").count("\n")
            return f"a quote that opens here closes on line {last}, and the rows between were not read"
        return None

    def _has_split_number(self, cells: list[str]) -> bool:
        numeric = [bool(_PLAIN_NUMBER.fullmatch(cell)) for cell in cells]
        return self.delimiter == "," and any(left and right for left, right in pairwise(numeric))

    def _contains_rows(self, cells: list[str]) -> bool:
        """Whether a multi-line cell is really several rows that lie between two stray quotes."""
        later_lines = [line for cell in cells for line in cell.split("\n")[1:]]
        rows = [line.split(self.delimiter) for line in later_lines]
        return any(
            len(row) == len(self.headings) and any(_PLAIN_NUMBER.fullmatch(cell) for cell in row)
            for row in rows
        )


def _find_delimiter(lines: Lines, needed: Sequence[Column]) -> str:
    """Excel's `sep=` line decides, then the first row that splits into the needed headings, then the sniffer."""
    start = [line[1] for line in islice(lines, _SNIFFED_LINES) if isinstance(line, tuple)]
    if start and (hint := _EXCEL_HINT.fullmatch(start[0])) and hint[1] != '"':
        return hint[1]
    header_lines = {
        delimiter: header.line
        for delimiter in _DELIMITERS
        if (header := _header_among(_first_records(lines, delimiter), needed))
    }
    if header_lines:
        return min(header_lines, key=header_lines.__getitem__)
    sniffer, sniffed = csv.Sniffer(), []
    sniffer.preferred = [";", "\t", "|", ","]  # Commas last: they may be decimal marks.
    for text in start:  # One line at a time, because a title or a short row makes the sniffer give up.
        with suppress(csv.Error):
            sniffed.append(sniffer.sniff(text[:1000], _DELIMITERS).delimiter)
    return mode(reversed(sniffed or ","))  # Later lines win a tie, since the first may be a title.


def _first_records(lines: Lines, delimiter: str) -> list[_Record]:
    records = islice(_records(lines, delimiter), _HEADER_WITHIN)
    return [record for record in records if isinstance(record, _Record) and len(record.cells) <= MAX_COLUMNS]


def _header_among(records: Sequence[_Record], needed: Sequence[Column]) -> _Record | None:
    return next((record for record in records if 0 < _columns_found(record, needed) == len(needed)), None)


def _likeliest_start(records: Sequence[_Record], needed: Sequence[Column]) -> _Record:
    """Where the table seems to begin, if no row has every needed heading."""
    widths = Counter(len(record.cells) for record in records)

    def fit(record: _Record) -> tuple[int, ...]:
        width = len(record.cells)
        return width > 1, widths[width] > 1, _columns_found(record, needed) if needed else widths[width]

    return max(records, key=fit)


def _columns_found(record: _Record, needed: Sequence[Column]) -> int:
    return sum(bool(candidates(column, [cell.strip() for cell in record.cells])) for column in needed)


def _unique(cells: Sequence[str]) -> list[str]:
    names = [" ".join(cell.split()) for cell in cells]
    counts = Counter(names)
    return [f"{name} ({i + 1})" if name and counts[name] > 1 else name for i, name in enumerate(names)]


def _records(lines: Lines, delimiter: str) -> Iterator[_Record | BadRow]:
    """Every record that is not blank. An unclosed quote spoils only its own line."""
    source = iter(lines)
    put_back: deque[tuple[int, str] | BadRow] = deque()
    taken: list[tuple[int, str]] = []
    space_after_quote = re.compile(rf'" +(?={re.escape(delimiter)}|$)')

    def take() -> tuple[int, str] | BadRow | None:
        return put_back.popleft() if put_back else next(source, None)

    def continuation() -> Iterator[str]:
        yield taken[0][1]
        while len(taken) < _MAX_LINES_PER_ROW and (line := take()):
            if isinstance(line, BadRow):
                put_back.appendleft(line)
                return
            taken.append(line)
            yield line[1]

    def parsed(texts: Iterator[str]) -> list[str] | None:
        try:
            return next(csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            return None

    while line := take():
        if isinstance(line, BadRow):
            yield line
            continue
        number, text = line
        if '"' not in text:
            cells: list[str] | None = text.rstrip("\n").split(delimiter)
        else:
            taken[:] = [line]
            if (cells := parsed(continuation())) is not None:
                text = "".join(part for _, part in taken)
            else:
                put_back.extendleft(reversed(taken[1:]))
                cells = parsed(iter([space_after_quote.sub('"', text)]))
        if cells is None:
            yield BadRow(number, 'a quote is not closed, or text follows it. Write a quote in a value as ""')
        elif any(cell.strip() for cell in cells) and not (number == 1 and _EXCEL_HINT.fullmatch(text)):
            yield _Record(number, cells, text)
