"""Rules for the text that callers supply: ids, codes, labels and free-form JSON."""

import re
import unicodedata
from decimal import Decimal
from enum import StrEnum
from typing import Self

import msgspec

from chalicelib.errors import InvalidInput

MAX_ID_BYTES = 128
MAX_CODE_BYTES = 64
MAX_JSON_BYTES = 2048
MAX_JSON_DEPTH = 16

# No id holds a control character, so one can join ids in a key without escaping.
SEPARATOR = "\x1f"

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_EXACT_DECODER = msgspec.json.Decoder(float_hook=Decimal)
_EXACT_ENCODER = msgspec.json.Encoder(decimal_format="number", order="sorted")


class Choice(StrEnum):
    """An enum that is read in any letter case."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((member for member in cls if member.lower() == str(value).lower()), None)


def checked_text(value: str, field: str, max_bytes: int) -> str:
    if len(value) <= max_bytes and _CONTROL.search(value):
        raise InvalidInput(f"{field} must not contain control characters", field=field)
    if not value or len(value) > max_bytes or len(value.encode()) > max_bytes:
        raise InvalidInput(f"{field} must be 1 to {max_bytes} bytes long", field=field)
    return value


def checked_id(value: str | int, field: str) -> str:
    text = checked_text(str(value), field, MAX_ID_BYTES)
    if text in (".", ".."):  # HTTP clients resolve these in a path before sending it.
        raise InvalidInput(f"{field} must not be '.' or '..'", field=field)
    return text


def checked_code(value: str, field: str) -> str:
    """A region or country code, normalised: trimmed, upper case and NFC."""
    checked_text(value, field, MAX_CODE_BYTES)
    return checked_text(unicodedata.normalize("NFC", value.strip().upper()), field, MAX_CODE_BYTES)


def checked_json(raw: bytes | msgspec.Raw, field: str) -> bytes:
    """Free-form JSON, normalised so that equal content has equal bytes. Numbers keep every digit."""
    too_long = InvalidInput(f"{field} must be at most {MAX_JSON_BYTES} bytes of JSON", field=field)
    too_deep = InvalidInput(f"{field} must nest at most {MAX_JSON_DEPTH} levels deep", field=field)
    if len(raw) > 8 * MAX_JSON_BYTES:  # Room for indentation and escapes.
        raise too_long
    try:
        value = _EXACT_DECODER.decode(raw)
    except RecursionError:
        raise too_deep from None
    except (ValueError, ArithmeticError) as error:
        raise InvalidInput(f"{field} is not valid JSON", field=field) from error
    if _nests_beyond(value, MAX_JSON_DEPTH):
        raise too_deep
    compact = _EXACT_ENCODER.encode(value)
    if len(compact) > MAX_JSON_BYTES:
        raise too_long
    return compact


def _nests_beyond(value: object, depth: int) -> bool:
    if not isinstance(value, list | dict):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_nests_beyond(child, depth - 1) for child in children)
