"""Finds the encoding of a file, or says why it cannot be known."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from chalicelib.errors import quoted
from infra.cli.output import Failure

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"%PDF-": "a PDF. Save the table as CSV",
    b"PAR1\x15": "a Parquet file. Convert it to CSV",
}
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1254", "cp932", "gbk", "cp949", "mac-roman")
_PIECE = 1 << 16

_CONSONANT = "[b-df-hj-np-tv-xz]"
# Text that is Windows-1252 beyond reasonable doubt. Most of its letters share a byte with a Central
# European or Turkish one (ñ with ń, ø with ř), and pass only where that other letter would not stand.
_SURELY_WESTERN = re.compile(
    rf"""
      (?<=[a-z]) [áâäçéëíîóôöúüß]{{1,2}} (?![^\x00-\x7f])
    | (?<![^\x00-\x7f]) [áâäçéëíîóôöúü]{{1,2}} (?=[a-z])
    | (?<=[a-z]) ç? (?: ã(?=[oe]) | õ(?=es) )
    | (?<=[aeiouí]) í? ñ (?=[aeiou]) | (?<=[aeiou]) ñ[áéíó]
    | (?: (?<={_CONSONANT}) | \b ) [àåæèø] (?={_CONSONANT})
    | (?<={_CONSONANT}) [àèìòù] \b
    | (?<=[a-z]) (?: éè | ï ) (?=[a-z])
    | (?<=\b[odl]) ’ (?=[a-z]) | (?<=[a-z]) ’ (?=s\b)
    | (?<![^\x00-\x40]) [–—€°\xa0] (?![^\x00-\x40])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NON_ASCII_CELL = re.compile(rb'[^,;\t"\r\n\x80-\xff]{0,20}[\x80-\xff][^,;\t"\r\n]{0,30}')


@dataclass(frozen=True)
class Encoding:
    name: str
    remark: str | None = None


def find_encoding(file: BinaryIO, given: str | None) -> Encoding:
    file.seek(0)
    start = file.read(4096)
    for signature, kind in _NOT_TEXT.items():
        if start.startswith(signature):
            raise Failure(f"The file is {kind}")
    for mark, name in _MARKS:
        if start.startswith(mark):
            return Encoding(name)
    if given:
        return Encoding(_checked_name(given, start))
    # ASCII separators and digits leave a zero in every other byte of UTF-16.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 and min(even, odd) < max(even, odd) / 4:
        return Encoding("utf-16-be" if even > odd else "utf-16-le")
    return _utf8_or_code_page(file)


def _utf8_or_code_page(file: BinaryIO) -> Encoding:
    valid = invalid = 0
    example = doubtful = None
    for number, line in _non_ascii_lines(file):
        try:
            line.decode("utf-8")
            valid += 1
        except UnicodeDecodeError:
            invalid += 1
            example = example or (number, line)
            if doubtful is None and not _is_western(line):
                doubtful = (number, line)
    # Other encodings are seldom valid UTF-8 by chance. In a file that mostly is, the rest are bad rows.
    if example is None or valid >= invalid:
        return Encoding("utf-8")
    if doubtful or valid:
        raise _which_code_page(*(doubtful or example))
    reading = _example_cell(example[1]).decode("cp1252")
    return Encoding(
        "cp1252", f"Read as Windows-1252: line {example[0]} has {quoted(reading)}. If not, pass --encoding."
    )


def _non_ascii_lines(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    file.seek(0)
    number, rest = 0, b""
    while piece := file.read(_PIECE):
        *lines, rest = (rest + piece).splitlines(keepends=True)
        rest = rest[-16 * _PIECE :]  # A longer line is refused when it is read.
        for line in lines:
            number += 1
            if not line.isascii():
                yield number, line
    if not rest.isascii():
        yield number + 1, rest


def _is_western(line: bytes) -> bool:
    return _SURELY_WESTERN.sub("", line.decode("cp1252", "replace")).isascii()


def _example_cell(line: bytes) -> bytes:
    cells: list[bytes] = _NON_ASCII_CELL.findall(line)
    return next((cell for cell in cells if not _is_western(cell)), cells[0])


def _which_code_page(number: int, line: bytes) -> Failure:
    cell = _example_cell(line)
    readings: dict[str, str] = {}
    for name in _CODE_PAGES:
        readings.setdefault(cell.decode(name, "replace"), name)
    choices = ", ".join(f"{name} {quoted(text)}" for text, name in readings.items() if "\ufffd" not in text)
    return Failure(
        f"The file is not UTF-8, and line {number} reads differently by encoding: {choices}. "
        "Pass the right one as --encoding, or save the file as UTF-8"
    )


def _checked_name(given: str, start: bytes) -> str:
    try:
        "a".encode(given)  # Refuses codecs that are not for text, such as base64.
        name = codecs.lookup(given).name
    except (LookupError, ValueError):
        raise Failure(f"--encoding {quoted(given)} is not known. Try utf-8, cp1252 or cp1251") from None
    if name in ("utf-16", "utf-32"):  # Without a mark, these names leave the byte order open.
        return f"{name}-be" if start.startswith(b"\0") else f"{name}-le"
    return name
