"""`rankline feed`: plays a recorded match into the running service."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.client import Client, segment, with_client
from infra.cli.flags import DecimalMarkFlag, Delimiter, EncodingName, IgnoredColumns
from infra.cli.output import Failure, note, progress, say

if TYPE_CHECKING:
    from infra.cli.feeds.recording import Json, Recording

commands = typer.Typer()

_EVENTS_PER_REQUEST = 1000
_MAX_REQUESTS_PER_SECOND = 20
_ERRORS_SHOWN = 20


@commands.command()
@with_client
def feed(
    api: Client,
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A Cricsheet match, or a stat table.")
    ],
    match: Annotated[
        str, typer.Option(help="The match's id. It is created from the file if it does not exist.")
    ],
    speed: Annotated[float, typer.Option(min=0, help="Events a second; 0 sends all at once.")] = 0,
    rule_set: Annotated[
        str | None, typer.Option(help="For a new match; by default the built-in set that suits the file.")
    ] = None,
    finish: Annotated[bool, typer.Option(help="Finish the match once every event is accepted.")] = True,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Play only these rows of a table. Repeatable."),
    ] = None,
    player_column: Annotated[str | None, typer.Option(help="A table's column of player ids.")] = None,
    ignored: IgnoredColumns = None,
    encoding: EncodingName = None,
    delimiter: Delimiter = None,
    decimal_mark: DecimalMarkFlag = None,
) -> None:
    """Play a Cricsheet match or a stat table into a match. Playing a file twice counts it once."""
    from infra.cli.feeds.cricsheet import is_cricsheet, read_cricsheet
    from infra.cli.feeds.stat_table import read_stat_table
    from infra.cli.tables.table import FileOptions

    if not (speed == 0 or 0.001 <= speed <= 1_000_000):
        raise Failure("--speed must be 0, or from 0.001 to 1000000")
    if any("=" not in condition for condition in where or ()):
        raise Failure("--where must look like fixture=12")
    path = f"/api/v3/matches/{segment(match)}"
    prepare = partial(_prepare_match, api, path, rule_set)
    if is_cricsheet(file, encoding):
        recording = read_cricsheet(file, encoding)
        prepare(recording.rule_set, recording.players)
    else:
        options = FileOptions(encoding, delimiter, decimal_mark, ignored=ignored or ())
        conditions = dict(condition.split("=", 1) for condition in where or ())
        recording = read_stat_table(file, options, player_column, conditions, prepare)
    for text in recording.notes:
        note(text)
    accepted = _play(api, path, recording, speed)
    if finish and not recording.errors:
        api.post(f"{path}/finish", repeatable=True)
    for error in recording.errors[:_ERRORS_SHOWN]:
        note(error)
    say(f"Accepted {accepted} events for match {match}.")
    if recording.errors:
        raise Failure(f"{len(recording.errors)} could not be played, so the match was not finished")


def _prepare_match(
    api: Client, path: str, chosen: str | None, suggested: str | None, players: "list[Json]"
) -> list[str]:
    """Returns the match's stats. An existing match is not changed: its roles may be better than the file's."""
    if (found := api.find(path)) is None:
        if not (chosen or suggested):
            raise Failure("No built-in rule set has these columns as stats. Name one with --rule-set")
        found = api.put(path, {"ruleSet": chosen or suggested, "players": players})
        note(f"Created the match with {len(players)} players and rule set {found['ruleSet']}.")
    if chosen not in (None, found["ruleSet"]):
        raise Failure(f"The match exists with rule set {found['ruleSet']}")
    return list(found["stats"])


def _play(api: Client, path: str, recording: "Recording", speed: float) -> int:
    paced = max(1, int(speed / _MAX_REQUESTS_PER_SECOND))
    size = min(paced, _EVENTS_PER_REQUEST) if speed else _EVENTS_PER_REQUEST
    accepted, began = 0, time.monotonic()
    with progress("Playing", len(recording.events)) as set_progress:
        for start in range(0, len(recording.events), size):
            if speed:
                time.sleep(max(0, began + start / speed - time.monotonic()))
            batch = {"events": recording.events[start : start + size]}
            reply = api.post(f"{path}/events", batch, repeatable=True)
            accepted += reply["accepted"]
            for rejection in reply["rejected"]:
                location = recording.locations[start + rejection["index"]]
                recording.errors.append(f"{location}: {rejection['error']['message']}")
            set_progress(start + size)
    return accepted
