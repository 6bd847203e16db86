"""CSV and its kin: finds the separator and the header, then reads the rows under it."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from chalicelib.errors import quoted
from infra.cli.output import Failure
from infra.cli.tables.columns import Column, beside, candidates, folded, match_columns
from infra.cli.tables.lines import Lines
from infra.cli.tables.rows import BadRow, Row

MAX_COLUMNS = 2000
HEADER_WITHIN = 100
_MAX_LINES_A_ROW = 200
_SEPARATORS = (",", ";", "\t", "|")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)
_HALF_A_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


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
        *,
        separator: str | None,
        has_header: bool,
        ignored: Sequence[str],
    ) -> None:
        self._lines = lines
        self.separator, header, sample = _find_header(lines, columns, separator, has_header)
        width = Counter(len(record.cells) for record in sample or [header]).most_common(1)[0][0]
        self._usual_width = width
        self._header_line = header.line if has_header else 0
        self._header = [folded(cell) for cell in header.cells] if has_header else None
        self.headings = _unique(header.cells) if has_header else [str(i + 1) for i in range(width)]
        self.columns = match_columns(columns, self.headings, ignored)
        self.remarks = [f"The header is on line {header.line}."] if self._header_line > 1 else []

        ours = set(beside(self.columns.values(), self.headings) if self.columns else self.headings)
        self._ours = [(i, heading) for i, heading in enumerate(self.headings) if heading in ours and heading]
        required = {self.columns[column.role] for column in columns if column.required}
        self._required_come_first = required == set(self.headings[: len(required)])

    def __iter__(self) -> Iterator[Row | BadRow]:
        for record in _records(self._lines, self.separator):
            if record.line <= self._header_line:
                continue
            if isinstance(record, BadRow):
                yield record
                continue
            cells = {heading: record.cells[i].strip() for i, heading in self._ours if i < len(record.cells)}
            if not any(cells.values()) or self._repeats_header(record):
                continue
            if fault := self._lines.decoding_error(record.text) or self._misfit(record):
                yield BadRow(record.line, fault)
            else:
                yield Row(record.line, cells)

    def _repeats_header(self, record: _Record) -> bool:
        if self._header is None or len(record.cells) != len(self._header):
            return False
        return all(folded(cell) == name for cell, name in zip(record.cells, self._header, strict=True))

    def _misfit(self, record: _Record) -> str | None:
        """A row of another width may have its values under the wrong headings."""
        cells, width = record.cells, len(self.headings)
        unusual = len(cells) != self._usual_width
        if len(cells) > width:
            if any(cell.strip() for cell in cells[width:]) or (unusual and self._has_split_number(cells)):
                return (
                    f"{len(cells)} cells under {width} headings. "
                    f"Put quotes around any value that holds {quoted(self.separator)}"
                )
        elif len(cells) <= self._ours[-1][0]:
            cut_off = unusual and not record.text.endswith("\n")
            if cut_off or not self._required_come_first:
                return f"only {len(cells)} of {width} cells. Leave a missing value as an empty cell"
        if "\n" in record.text.rstrip("\n") and self._swallows_rows(cells):
            last = record.line + record.text.rstrip("\n").count("\n")
            return f"a quote that opens here closes on line {last}, and the rows between were not read"
        return None

    def _has_split_number(self, cells: list[str]) -> bool:
        numeric = [bool(_HALF_A_NUMBER.fullmatch(cell)) for cell in cells]
        return self.separator == "," and any(left and right for left, right in pairwise(numeric))

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Whether a cell of several lines is really rows of the table, between two stray quotes."""
        later_lines = [line for cell in cells for line in cell.split("\n")[1:]]
        rows = [line.split(self.separator) for line in later_lines]
        return any(
            len(row) == len(self.headings) and any(_HALF_A_NUMBER.fullmatch(cell) for cell in row)
            for row in rows
        )


def _find_header(
    lines: Lines, columns: Sequence[Column], given: str | None, has_header: bool
) -> tuple[str, _Record, list[_Record]]:
    """The separator, the header and some rows under it. The header is the row that best fits `columns`."""
    first = next(iter(lines), None)
    hint = _EXCEL_HINT.fullmatch(first[1]) if isinstance(first, tuple) else None
    given = given or (hint[1] if hint and hint[1] != '"' else None)
    needed = [column for column in columns if column.required or column.given is not None]
    best: tuple[tuple[int, ...], str, _Record, list[_Record]] | None = None
    for separator in [given] if given else _SEPARATORS:
        records = [
            record
            for record in islice(_records(lines, separator), HEADER_WITHIN)
            if isinstance(record, _Record) and len(record.cells) <= MAX_COLUMNS
        ]
        widths = Counter(len(record.cells) for record in records)
        for i, record in enumerate(records):
            names = [cell.strip() for cell in record.cells]
            fitting = sum(bool(candidates(column, names)) for column in needed) if has_header else 0
            whole = bool(fitting) and fitting == len(needed)
            # The first row with every column wins outright, or data that looks like a header could.
            fit: tuple[int, ...] = (
                (1, -record.line) if whole else (0, len(names) > 1, widths[len(names)] > 1, fitting)
            )
            if not has_header:
                fit += (widths[len(names)], separator != ",")  # Commas may be decimal ones.
            if best is None or fit > best[0]:
                best = fit, separator, record, records[i + has_header :]
            if whole:
                break
    if best is None:
        raise Failure(f"The file is empty, or has no table of up to {MAX_COLUMNS:,} columns at its start")
    return best[1:]


def _unique(cells: Sequence[str]) -> list[str]:
    names = [" ".join(cell.split()) for cell in cells]
    counts = Counter(names)
    return [f"{name} ({i + 1})" if name and counts[name] > 1 else name for i, name in enumerate(names)]


def _records(lines: Lines, separator: str) -> Iterator[_Record | BadRow]:
    """Every record that is not blank. A broken quote costs its own line, never the lines after it."""
    source = iter(lines)
    put_back: deque[tuple[int, str] | BadRow] = deque()
    taken: list[tuple[int, str]] = []
    space_after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')

    def take() -> tuple[int, str] | BadRow | None:
        return put_back.popleft() if put_back else next(source, None)

    def continuation() -> Iterator[str]:
        yield taken[0][1]
        while len(taken) < _MAX_LINES_A_ROW and (line := take()):
            if isinstance(line, BadRow):
                put_back.appendleft(line)
                return
            taken.append(line)
            yield line[1]

    def parsed(texts: Iterator[str]) -> list[str] | None:
        try:
            return next(csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return None

    while line := take():
        if isinstance(line, BadRow):
            yield line
            continue
        number, text = line
        if '"' not in text:
            cells: list[str] | None = text.rstrip("\n").split(separator)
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
