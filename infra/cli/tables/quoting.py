"""The leading apostrophe, by which a cell says "this is text, exactly as written".

Spreadsheets run no formula behind one. The reader, which otherwise tidies text, leaves it alone. So
`from_cell(to_cell(text)) == text` for any text, and a name like `'t Hart` needs no apostrophe of its own.
"""

import re
import unicodedata

from chalicelib.errors import quoted
from infra.cli.tables.rows import BadCell

TOTAL_LABEL = re.compile(
    r"((grand |sub ?)?totals?|sum|summe|gesamt|totaal|totale|suma|итого|合計|合计|합계):?", re.IGNORECASE
)

_SIGNS = r"=+\-@＝＋－＠"
_LEADING = re.compile(rf"[\s\ufeff{_SIGNS}]")
# A spreadsheet set to split on semicolons starts a new cell after one, inside quotes too.
_AFTER_SEMICOLON = re.compile(rf"""(?<=;)(?=['"\s]*[{_SIGNS}])""")
_GUARD_AFTER_SEMICOLON = re.compile(rf"""(?<=;)'(?=['"\s]*[{_SIGNS}])""")
_REWRITTEN = re.compile(
    r"[0-9]([.,][0-9]+)?[eE]\+[0-9]+|[0-9]+\.0|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#{3,})"
)


def to_cell(text: str) -> str:
    if not _needs_guard(text):
        return text
    return "'" + _AFTER_SEMICOLON.sub("'", text) + ("'" if _ends_in_space(text) else "")


def from_cell(cell: str) -> str:
    """`cell` has been stripped of the spaces around it."""
    if cell.startswith("'") and _needs_guard(text := cell[1:]):
        return _GUARD_AFTER_SEMICOLON.sub("", text[:-1] if _ends_in_space(text) else text)
    if _REWRITTEN.fullmatch(cell):
        raise BadCell(
            f"{quoted(cell)} looks rewritten by a spreadsheet. If it is right, put ' in front of it"
        )
    return unicodedata.normalize("NFC", cell)


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(
        _LEADING.match(bare)
        or _ends_in_space(text)
        or _AFTER_SEMICOLON.search(text)
        or _REWRITTEN.fullmatch(bare)
        or TOTAL_LABEL.fullmatch(bare)
        or not unicodedata.is_normalized("NFC", text)
    )


def _ends_in_space(text: str) -> bool:
    """Apostrophes aside, since a closing one is what keeps such a space from being stripped."""
    return text.rstrip("'")[-1:].isspace()
