"""Submission ids for rows that have none, so that importing a file again counts nothing twice.

An id is a digest of the row's content and source, and a count of the equal rows before it. Line numbers
and number formats play no part, so a file can be saved again, sorted, corrected or appended to.
Never change the digest: every file imported so far would count again.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from decimal import Decimal

import msgspec

from infra.cli.output import encode


def _normalized_number(text: str) -> object:
    """Tools that re-save JSON turn 3 into 3.0 and 1.10 into 1.1, in metadata too."""
    number = Decimal(text)
    if abs(number.adjusted()) > 30:
        return text
    return int(number) if number == int(number) else number.normalize()


_NORMALIZING_DECODER = msgspec.json.Decoder(float_hook=_normalized_number)


class SubmissionIds:
    def __init__(self) -> None:
        # An unnamed database spills to a temporary file, so memory does not grow with the rows.
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def next_for(self, content: Sequence[object]) -> str:
        digest = hashlib.sha256(encode(_NORMALIZING_DECODER.decode(encode(content)))).digest()[:12]
        (before,) = self._seen.execute("SELECT times FROM seen WHERE digest = ?", [digest]).fetchone() or [0]
        self._seen.execute("REPLACE INTO seen VALUES (?, ?)", [digest, before + 1])
        return f"row-{digest.hex()}-{before + 1}"

    def close(self) -> None:
        self._seen.close()
