"""A board's settings, spelled as they are on the wire and in DynamoDB."""

from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

import msgspec
from msgspec import Meta

from chalicelib.boards.anti_cheat import AntiCheat
from chalicelib.boards.ordering import Operator, Order, Ties
from chalicelib.boards.periods import Period, Weekday
from chalicelib.errors import InvalidInput, quoted
from chalicelib.text import MAX_CODE_BYTES, Choice, checked_code, checked_text

MAX_REGIONS = 500
MAX_SUBSCORES = 4
MAX_SHARDS = 128


class Writers(Choice):
    SERVER = "server"
    PLAYERS = "players"


class Setting(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


class Subscore(Setting, frozen=True):
    name: str
    order: Order = Order.DESC


class Region(Setting, frozen=True, omit_defaults=True):
    code: str
    timezone: str | None = None


class BoardSettings(Setting, frozen=True, kw_only=True):
    order: Order = Order.DESC
    operator: Operator = Operator.BEST
    ties: Ties = Ties.FIRST
    decimals: Annotated[int, Meta(ge=0, le=6)] = 0
    subscores: Annotated[tuple[Subscore, ...], Meta(max_length=MAX_SUBSCORES)] = ()
    periods: Annotated[tuple[Period, ...], Meta(max_length=16)] = (
        Period.DAILY,
        Period.WEEKLY,
        Period.MONTHLY,
    )
    timezone: str = "UTC"
    week_start: Weekday = Weekday.MONDAY
    grace_seconds: Annotated[int, Meta(ge=0, le=7 * 24 * 3600)] = 60
    regions: Annotated[tuple[Region, ...], Meta(max_length=MAX_REGIONS)] | None = None
    private: bool = False
    public_metadata: bool = False
    writers: Writers = Writers.SERVER
    shards: Annotated[int, Meta(ge=1, le=MAX_SHARDS)] = 1
    anti_cheat: AntiCheat | None = None

    def timezone_of(self, region: str | None) -> str:
        own = (listed.timezone for listed in self.regions or () if listed.code == region)
        return next(own, None) or self.timezone


def checked_settings(settings: BoardSettings) -> BoardSettings:
    """Valid, and in one spelling, so that equal settings compare equal."""
    if settings.ties is Ties.DENSE and settings.shards > 1:
        raise InvalidInput("Dense ranks can't be added up over shards: use shared ties", field="shards")
    names = [
        checked_text(s.name, f"subscores[{i}].name", MAX_CODE_BYTES) for i, s in enumerate(settings.subscores)
    ]
    _require_distinct(names, "subscores")
    return msgspec.structs.replace(
        settings,
        periods=tuple(p for p in Period if p in settings.periods and p is not Period.ALLTIME),
        timezone=_checked_timezone(settings.timezone, "timezone"),
        regions=None if settings.regions is None else _checked_regions(settings.regions),
        anti_cheat=settings.anti_cheat and settings.anti_cheat.checked(settings.decimals),
    )


def reordering_change(old: BoardSettings, new: BoardSettings, regions_in_use: tuple[str, ...]) -> str | None:
    """The first changed setting that would give stored scores another order, rank or period."""
    changed = {
        "order": old.order != new.order,
        "operator": old.operator != new.operator,
        "ties": old.ties != new.ties,
        "decimals": old.decimals != new.decimals,
        "subscores": [s.order for s in old.subscores] != [s.order for s in new.subscores],
        "timezone": old.timezone != new.timezone,
        "weekStart": old.week_start != new.week_start,
        "regions": any(old.timezone_of(code) != new.timezone_of(code) for code in regions_in_use),
    }
    return next((name for name, differs in changed.items() if differs), None)


def _checked_regions(regions: tuple[Region, ...]) -> tuple[Region, ...]:
    checked = tuple(
        Region(
            checked_code(region.code, f"regions[{index}].code"),
            None
            if region.timezone is None
            else _checked_timezone(region.timezone, f"regions[{index}].timezone"),
        )
        for index, region in enumerate(regions)
    )
    _require_distinct([region.code for region in checked], "regions")
    return checked


def _require_distinct(names: list[str], field: str) -> None:
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InvalidInput(f"{field} names {quoted(name)} twice", field=f"{field}[{index}]")


def _checked_timezone(name: str, field: str) -> str:
    if name.upper() == "UTC":
        return "UTC"
    if name.lower() not in _timezones():
        raise InvalidInput(
            f"{field} {quoted(name)} is not an IANA time zone such as Europe/Paris", field=field
        )
    return _timezones()[name.lower()]


@cache
def _timezones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
