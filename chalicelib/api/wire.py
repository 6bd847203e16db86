"""JSON on the wire: camelCase, exact numbers, and errors that name the field."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, TypeVar, cast

import msgspec

from chalicelib.errors import InvalidInput, Refusal, TooLarge, quoted
from chalicelib.text import MAX_ID_BYTES

MAX_BATCH = 1000
MAX_VALUES = 30_000
MAX_VALUES_IN_BATCH = 300_000

T = TypeVar("T")
U = TypeVar("U")

_ID_PATTERN = r"^(?!\.\.?$)[^\x00-\x1f\x7f-\x9f]+$"
_ID_SCHEMA = {"minLength": 1, "maxLength": MAX_ID_BYTES, "pattern": _ID_PATTERN}
_NUMBER_SCHEMA = {"type": ["number", "string"], "pattern": r"^-?[0-9]+(\.[0-9]+)?$"}

# Pass an `Id` through `checked_id`, and an `Amount` through `scale`.
Id = Annotated[str, msgspec.Meta(extra_json_schema=_ID_SCHEMA)] | int
Amount = Decimal
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
# In a reply: what `unscale` returns.
Number = Annotated[Any, msgspec.Meta(extra_json_schema={"type": "number"})]

encode = msgspec.json.Encoder(decimal_format="number").encode

_LOCATED = re.compile(r"(.*?)(?: - at `(?:key` in `)?\$\.?(.*)`)?", re.DOTALL)
_ABOUT_A_FIELD = re.compile(r"Object (contains unknown|missing required) field `(.*)`", re.DOTALL)


class Body(msgspec.Struct, rename="camel", forbid_unknown_fields=True, kw_only=True):
    """A request body."""


class Query(msgspec.Struct, rename="camel", frozen=True, kw_only=True):
    """A query string. Unknown parameters are ignored, since proxies and cache busters add their own."""


class Result(msgspec.Struct, rename="camel", omit_defaults=True):
    """A reply body. A field with a default is left out while it has that value."""


class Problem(Result):
    code: str
    message: str
    field: str | None = None


class ErrorResult(Result):
    error: Problem


class Rejection(Result):
    index: int
    error: Problem


class BatchResult(Result):
    accepted: int
    rejected: list[Rejection]


def problem(refusal: Refusal) -> Problem:
    return Problem(refusal.code, refusal.message, refusal.field)


def batch_result(size: int, refusals: Mapping[int, Refusal]) -> BatchResult:
    return BatchResult(size - len(refusals), [Rejection(i, problem(refusals[i])) for i in sorted(refusals)])


def decode(raw: bytes | msgspec.Raw, shape: type[T], most_values: int = MAX_VALUES) -> T:
    # A list's own limit is checked only once all of it has been built. Commas can be counted far sooner.
    if len(raw) > most_values and bytes(raw).count(b",") > most_values:
        raise TooLarge(f"The JSON may hold at most {most_values} values")
    try:
        decoded: T = _decoder(cast(Any, shape)).decode(raw)
    except msgspec.ValidationError as error:
        raise _named(error) from None
    except RecursionError:
        raise InvalidInput("The JSON is nested too deeply") from None
    except (msgspec.DecodeError, ValueError, ArithmeticError) as error:
        raise InvalidInput(f"The body is not valid JSON: {str(error)[:200]}") from None
    return decoded


def patched(current: msgspec.Struct, changes: Mapping[str, msgspec.Raw], shape: type[T]) -> T:
    """The body of a PATCH laid over what is stored, and checked as the body of a PUT would be."""
    return decode(encode(decode(encode(current), dict[str, msgspec.Raw]) | dict(changes)), shape)


def decode_query(parameters: Mapping[str, str], shape: type[T]) -> T:
    try:
        return msgspec.convert(parameters, shape, strict=False)
    except msgspec.ValidationError as error:
        raise _named(error) from None
    except UnicodeError:
        raise InvalidInput("The query string is not valid UTF-8") from None


def decode_batch(
    items: list[msgspec.Raw], shape: type[T], field: str, check: Callable[[T], U]
) -> tuple[dict[int, U], dict[int, Refusal]]:
    """Each item decoded and passed through `check`, or its refusal, by index. One bad item harms no other."""
    if len(items) > MAX_BATCH:
        raise TooLarge(f"{field} may hold at most {MAX_BATCH} items, not {len(items)}", field=field)
    checked: dict[int, U] = {}
    refusals: dict[int, Refusal] = {}
    for index, item in enumerate(items):
        try:
            checked[index] = check(decode(item, shape))
        except Refusal as refusal:
            refusals[index] = refusal
    return checked, refusals


def schemas(shapes: Iterable[Any]) -> tuple[tuple[dict[str, Any], ...], dict[str, Any]]:
    found, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    _allow_numbers(components)
    return found, components


def _allow_numbers(schema: object) -> None:
    """msgspec describes every Decimal as a string, though it reads numbers too."""
    if isinstance(schema, dict) and schema.get("format") == "decimal":
        del schema["format"]
        schema.update(_NUMBER_SCHEMA)
    elif isinstance(schema, dict | list):
        for child in schema.values() if isinstance(schema, dict) else schema:
            _allow_numbers(child)


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, float_hook=Decimal)


def _named(error: msgspec.ValidationError) -> InvalidInput:
    located = _LOCATED.fullmatch(str(error))
    assert located is not None  # The pattern matches any text.
    reason, field = located[1], located[2] or None
    if about := _ABOUT_A_FIELD.fullmatch(reason):
        field = (f"{field}.{about[2]}" if field else about[2])[:200]
        verdict = "is required" if about[1] == "missing required" else "is not a known field"
        return InvalidInput(f"{quoted(field)} {verdict}", field=field)
    reason = reason[:200].replace("`decimal`", "a number").replace("decimal string", "number")
    return InvalidInput(f"{field}: {reason}" if field else reason, field=field)
