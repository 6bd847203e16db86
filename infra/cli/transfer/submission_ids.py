"""Submission ids for rows that have none, so that importing a file again counts nothing twice.

An id is a digest of what the row says, and of how many rows before it said the same. It depends on
no line number, file name or spelling, so a file can be re-saved, sorted, mended or added to.
Changing the digest would make every file imported so far count again.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from decimal import Decimal

import msgspec

from infra.cli.output import encode


def _plain_number(text: str) -> object:
    """Tools that re-save JSON turn 3 into 3.0 and 1.10 into 1.1, in metadata too."""
    number = Decimal(text)
    if abs(number.adjusted()) > 30:
        return text
    return int(number) if number == int(number) else number.normalize()


_ONE_SPELLING = msgspec.json.Decoder(float_hook=_plain_number)


class SubmissionIds:
    def __init__(self) -> None:
        # A nameless database spills to a temporary file, so memory does not grow with the rows.
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def next_for(self, content: Sequence[object]) -> str:
        digest = hashlib.sha256(encode(_ONE_SPELLING.decode(encode(content)))).digest()[:12]
        (before,) = self._seen.execute("SELECT times FROM seen WHERE digest = ?", [digest]).fetchone() or [0]
        self._seen.execute("REPLACE INTO seen VALUES (?, ?)", [digest, before + 1])
        return f"row-{digest.hex()}-{before + 1}"

    def close(self) -> None:
        self._seen.close()
