"""A file as numbered lines of text, which can be gone through more than once."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from infra.cli.output import Failure
from infra.cli.tables.encodings import find_encoding
from infra.cli.tables.rows import BadRow

MAX_LINE = 1_000_000

# No decoder yields a lone surrogate, so one can stand for bytes that could not be decoded.
_UNDECODABLE = "\udfff"
codecs.register_error("mark", lambda error: (_UNDECODABLE, cast(UnicodeDecodeError, error).end))

_CODE_FENCE = re.compile(r"```\w*\s*")


class Lines:
    """Only one pass may be under way at a time."""

    def __init__(self, file: BinaryIO, encoding: str | None) -> None:
        self.encoding = find_encoding(file, encoding)
        self.size = file.seek(0, os.SEEK_END)
        self._file = file
        self._text = io.TextIOWrapper(file, self.encoding.name, errors="mark", newline=None)

    @property
    def position(self) -> int:
        """Bytes read so far in this pass."""
        return self._file.tell()

    def __iter__(self) -> Iterator[tuple[int, str] | BadRow]:
        self._text.seek(0)
        number = 0
        while text := self._read():
            number += 1
            if len(text) == MAX_LINE and not text.endswith("\n"):
                while (rest := self._read()) and not rest.endswith("\n"):
                    pass
                yield BadRow(number, f"the line is over {MAX_LINE:,} characters long")
            elif not _CODE_FENCE.fullmatch(text):
                # Files joined end to end keep their marks, and DOS ended a file with Ctrl-Z.
                yield number, text.lstrip("\ufeff").rstrip("\x1a")

    def fault_in(self, text: str) -> str | None:
        if _UNDECODABLE in text:
            return f"the line is not valid {self.encoding.name}. Save the whole file in one encoding"
        return None

    def _read(self) -> str:
        try:
            return self._text.readline(MAX_LINE)
        except UnicodeError:  # From a codec that takes no error handler.
            raise Failure(f"The file cannot be read as {self.encoding.name}") from None


@contextmanager
def open_lines(path: Path, encoding: str | None) -> Iterator[Lines]:
    """`-` is standard input. It, like any pipe, is first copied to a temporary file."""
    with ExitStack() as stack:
        try:
            file: BinaryIO = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            if str(path) == "-" or not file.seekable():
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(file, copy)
                file = copy
        except OSError as error:
            raise Failure(f"Cannot read {path}: {error.strerror}") from None
        yield Lines(file, encoding)
