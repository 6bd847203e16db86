"""A match in Cricsheet's JSON format."""

import re
from pathlib import Path
from typing import Any

import msgspec

from infra.cli.feeds.recording import Recording
from infra.cli.output import Failure

MAX_BYTES = 20_000_000

_BOM = b"\xef\xbb\xbf"
_FIRST_KEY = re.compile(rb'\s*\{\s*"(meta|info|innings)"\s*:\s*[{\[]')


class _Substitution(msgspec.Struct):
    incoming: str = msgspec.field(name="in")


class _Replacements(msgspec.Struct):
    match: list[_Substitution] = msgspec.field(default_factory=list)


class _Over(msgspec.Struct):
    over: int
    deliveries: list[dict[str, Any]]


class _Innings(msgspec.Struct):
    overs: list[_Over] = msgspec.field(default_factory=list)  # A forfeited innings has none.
    super_over: bool = False


class _Info(msgspec.Struct):
    players: dict[str, list[str]]


class _File(msgspec.Struct):
    info: _Info
    innings: list[_Innings]


def is_cricsheet(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_FIRST_KEY.match(file.read(1000).removeprefix(_BOM)))


def read_cricsheet(path: Path) -> Recording:
    """Names stand for ids, as they do in the deliveries. Whoever came in as a replacement did not start."""
    if path.stat().st_size > MAX_BYTES:
        raise Failure(f"A Cricsheet match may be at most {MAX_BYTES} bytes")
    recording, came_in = Recording("cricket-t20-2021"), set()
    try:
        match = msgspec.json.decode(path.read_bytes().removeprefix(_BOM), type=_File)
        for number, innings in enumerate(match.innings, 1):
            for over in innings.overs:
                for ball, delivery in enumerate(over.deliveries, 1):
                    replacements = msgspec.convert(delivery.get("replacements", {}), _Replacements)
                    came_in |= {substitution.incoming for substitution in replacements.match}
                    recording.places.append(f"Innings {number}, ball {over.over}.{ball}")
                    recording.events.append(
                        {
                            "eventId": f"{number}.{over.over}.{ball}",
                            "innings": number,
                            "over": over.over,
                            "superOver": innings.super_over,
                            "delivery": delivery,
                        }
                    )
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Failure(f"{path} is not a Cricsheet match: {error}") from None
    recording.players = [
        {"playerId": name, "name": name, "side": side, "starting": name not in came_in}
        for side, names in match.info.players.items()
        for name in names
    ]
    return recording
