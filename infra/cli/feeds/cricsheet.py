"""A match in Cricsheet's JSON format."""

import re
from pathlib import Path
from typing import Any

import msgspec

from infra.cli.feeds.recording import Recording
from infra.cli.output import Failure
from infra.cli.tables.lines import open_lines

MAX_BYTES = 20_000_000

_FIRST_KEY = re.compile(r'\s*\{\s*"(meta|info|innings)"\s*:\s*[{\[]')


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


def is_cricsheet(path: Path, encoding: str | None) -> bool:
    with open_lines(path, encoding) as lines:
        return bool(_FIRST_KEY.match(lines.start(1000)))


def read_cricsheet(path: Path, encoding: str | None = None) -> Recording:
    """Players' names are their ids, as in the deliveries. A player who came in as a replacement did not start."""
    with open_lines(path, encoding) as lines:
        if lines.size > MAX_BYTES:
            raise Failure(f"A Cricsheet match may be at most {MAX_BYTES} bytes")
        text, guess = lines.whole_text(), lines.encoding_note()
    recording, came_in = Recording("cricket-t20-2021", notes=[guess] if guess else []), set()
    try:
        match = msgspec.json.decode(text, type=_File)
        for number, innings in enumerate(match.innings, 1):
            for over in innings.overs:
                for ball, delivery in enumerate(over.deliveries, 1):
                    replacements = msgspec.convert(delivery.get("replacements", {}), _Replacements)
                    came_in |= {substitution.incoming for substitution in replacements.match}
                    recording.locations.append(f"Innings {number}, ball {over.over}.{ball}")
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
