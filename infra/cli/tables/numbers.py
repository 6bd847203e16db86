"""Numbers as spreadsheets write them. One decimal mark holds for a whole file."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from chalicelib.errors import quoted
from chalicelib.text import Choice
from infra.cli.output import Failure
from infra.cli.tables.rows import BadCell

_LONGEST = 100
# Not NFKC, which would turn 10² into 102.
_PLAIN = str.maketrans("０１２３４５６７８９．，＋－−–’\xa0\u202f\u2009", "0123456789.,+---'   ")
# From 12 digits on, a spreadsheet shows and saves a number rounded to 6.
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"[+-]?[0-9]([.,][0-9]{1,5})?E\+(1[1-9]|[2-9][0-9])")
_ADVICE = (
    (re.compile(r"[0-9]+(:[0-9]{2})+([.,][0-9]+)?"), "Write a duration as a count of seconds or minutes"),
    (re.compile(r"\([0-9., ]+\)|[0-9., ]+-"), "Write a negative number with a minus sign in front"),
)


class DecimalMark(Choice):
    POINT = "point"
    COMMA = "comma"


def _grammar(mark: str, groupers: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<by>[{groupers}])[0-9]{{3}}(?:(?P=by)[0-9]{{3}})*"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if "," in groupers else ""
    return re.compile(
        rf"(?P<sign>[+-]?)(?=[{mark}]?[0-9])(?P<whole>[0-9]*|{thousands}{lakhs})"
        rf"(?:[{mark}](?P<fraction>[0-9]*))?(?P<exponent>[eE][+-]?[0-9]{{1,3}})?"
    )


_GRAMMARS = {DecimalMark.POINT: _grammar(".", ", '"), DecimalMark.COMMA: _grammar(",", ". '")}


def parse_number(text: str, mark: DecimalMark) -> Decimal:
    if (number := _reading(text, mark)) is None:
        raise BadCell(f"{quoted(text)} is not a number{_advice(text, mark)}")
    if _ROUNDED_BY_A_SPREADSHEET.fullmatch(text):
        raise BadCell(f"{quoted(text)} looks rounded by a spreadsheet. Save it with all its digits")
    return number


def find_decimal_mark(
    cells: Iterable[tuple[int, str]], separator: str | None, places: int | None
) -> DecimalMark:
    """The mark that the cells (each with its line) show. `places` is how many decimals they may have."""
    votes: Counter[DecimalMark] = Counter()
    witness: dict[DecimalMark, tuple[int, str]] = {}
    either_way: dict[DecimalMark, tuple[int, str]] = {}  # By the mark that the cell holds.
    points_group = False
    for line, text in cells:
        if text.isdigit():
            continue
        point, comma = _reading(text, DecimalMark.POINT), _reading(text, DecimalMark.COMMA)
        if (point is None) != (comma is None):
            mark = DecimalMark.POINT if comma is None else DecimalMark.COMMA
            votes[mark] += 1
            witness.setdefault(mark, (line, text))
            points_group |= point is None and "." in text
        elif point != comma:
            held = DecimalMark.POINT if "." in text.translate(_PLAIN) else DecimalMark.COMMA
            either_way.setdefault(held, (line, text))

    if len(votes) == 2 and (either_way or len(set(votes.values())) == 1):
        (line, text), (other_line, other) = witness.values()
        raise _undecided(f"Line {line} has {quoted(text)} but line {other_line} has {quoted(other)}")
    if votes:
        mark = votes.most_common(1)[0][0]
        # One stray 12,5 must not turn every 1.234 into a thousand times as much.
        stray = mark is DecimalMark.COMMA and separator != ";" and not points_group
        if not (stray and DecimalMark.POINT in either_way):
            return mark
    elif not either_way:
        return DecimalMark.POINT
    elif len(either_way) == 1 and (usual := _customary(next(iter(either_way)), separator, places)):
        return usual
    line, text = min(either_way.values())
    readings = " or ".join(str(_reading(text, mark)) for mark in DecimalMark)
    raise _undecided(f"Line {line}: {quoted(text)} could be {readings}")


def _customary(held: DecimalMark, separator: str | None, places: int | None) -> DecimalMark | None:
    """For a file with only the likes of 1.234 or 1,234: a mark, if the separator and `places` agree on it."""
    thousandths_fit = places is not None and places >= 3
    if held is DecimalMark.POINT:
        return held if separator in (",", None) or (separator != ";" and thousandths_fit) else None
    if separator == ";" and thousandths_fit:
        return held
    return DecimalMark.POINT if separator == "," and places is not None and places < 3 else None


def _reading(text: str, mark: DecimalMark) -> Decimal | None:
    if len(text) > _LONGEST:
        return None
    parts = _GRAMMARS[mark].fullmatch(text if text.isascii() else text.translate(_PLAIN))
    if parts is None or (parts["exponent"] and parts["by"]):
        return None
    whole = parts["whole"] if parts["whole"].isdigit() else "".join(filter(str.isdigit, parts["whole"]))
    return Decimal(f"{parts['sign']}{whole}.{parts['fraction'] or ''}{parts['exponent'] or ''}")


def _advice(text: str, mark: DecimalMark) -> str:
    if any(_reading(text, other) is not None for other in DecimalMark):
        return f" with a decimal {mark}, as this file's are"
    return next((f". {advice}" for pattern, advice in _ADVICE if pattern.fullmatch(text)), "")


def _undecided(reason: str) -> Failure:
    return Failure(f"{reason}. Pass --decimal-mark point or --decimal-mark comma")
