"""Escapes a cell with a leading apostrophe, which means "this is text, exactly as written".

A spreadsheet won't run an escaped cell as a formula, and `import` won't trim or normalize it. So
`from_cell(to_cell(text)) == text` for any text. A name like `'t Hart` needs no escaping.
"""

import re
import unicodedata

from chalicelib.errors import quoted
from infra.cli.tables.rows import BadCell

TOTAL_LABEL = re.compile(
    r"((grand |sub ?)?totals?|sum|summe|gesamt|totaal|totale|suma|итого|合計|合计|합계):?", re.IGNORECASE
)

_FORMULA_SIGNS = r"=+\-@＝＋－＠"
_LEADING = re.compile(rf"[\s\ufeff{_FORMULA_SIGNS}]")
# A spreadsheet set to split on semicolons starts a new cell after each, even inside quotes.
_AFTER_SEMICOLON = re.compile(rf"""(?<=;)(?=['"\s]*[{_FORMULA_SIGNS}])""")
_ESCAPE_AFTER_SEMICOLON = re.compile(rf"""(?<=;)'(?=['"\s]*[{_FORMULA_SIGNS}])""")
_MANGLED_BY_A_SPREADSHEET = re.compile(
    r"[0-9]([.,][0-9]+)?[eE]\+[0-9]+|[0-9]+\.0|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#{3,})"
)


def to_cell(text: str) -> str:
    if not _needs_escaping(text):
        return text
    return "'" + _AFTER_SEMICOLON.sub("'", text) + ("'" if _ends_in_space(text) else "")


def from_cell(cell: str) -> str:
    """The caller has already stripped the spaces around `cell`."""
    if cell.startswith("'") and _needs_escaping(text := cell[1:]):
        return _ESCAPE_AFTER_SEMICOLON.sub("", text[:-1] if _ends_in_space(text) else text)
    if _MANGLED_BY_A_SPREADSHEET.fullmatch(cell):
        raise BadCell(
            f"{quoted(cell)} looks rewritten by a spreadsheet. If it is right, put ' in front of it"
        )
    return unicodedata.normalize("NFC", cell)


def _needs_escaping(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(
        _LEADING.match(bare)
        or _ends_in_space(text)
        or _AFTER_SEMICOLON.search(text)
        or _MANGLED_BY_A_SPREADSHEET.fullmatch(bare)
        or TOTAL_LABEL.fullmatch(bare)
        or not unicodedata.is_normalized("NFC", text)
    )


def _ends_in_space(text: str) -> bool:
    """Ignores final apostrophes, since `to_cell` adds one to protect a trailing space."""
    return text.rstrip("'")[-1:].isspace()
