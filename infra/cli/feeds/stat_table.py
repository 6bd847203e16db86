"""A table with a row for each player and a column for each stat."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from chalicelib.errors import quoted
from chalicelib.fantasy.rules.service import built_in
from chalicelib.text import checked_id
from infra.cli.feeds.recording import Json, Recording
from infra.cli.output import Failure
from infra.cli.tables.columns import Column, listed, normalized
from infra.cli.tables.rows import BadCell, BadRow, Row
from infra.cli.tables.table import FileOptions, Table, open_table

_PLAYER_HEADINGS = [["playerId"], ["player"], ["name"]]

# Takes the suggested rule set and the file's players. Returns the stats of the match, which it may create.
FindStats = Callable[[str | None, list[Json]], Collection[str]]


def read_stat_table(
    path: Path,
    options: FileOptions,
    player_column: str | None,
    where: Mapping[str, str],
    find_stats: FindStats,
) -> Recording:
    """`where` selects rows by the values of some columns, such as one fixture's rows."""
    wanted = [
        Column("player", "--player-column", _PLAYER_HEADINGS, player_column, required=True),
        Column("role", "--ignore-column", [["role"], ["position"]]),
    ]
    with open_table(path, wanted, options) as table:
        if unknown := [heading for heading in where if heading not in table.headings]:
            raise Failure(f"--where names {listed(unknown)}, but the columns are {listed(table.headings)}")
        headings = {normalized(h): h for h in table.unused if h not in options.ignored and h not in where}
        recording = Recording(_suggested_rule_set(headings), notes=list(table.notes))
        rows = _rows(table, where, recording)
        stats = {
            stat: headings[normalized(stat)]
            for stat in find_stats(recording.rule_set, recording.players)
            if normalized(stat) in headings
        }
        if not stats:
            raise Failure(
                f"No column is a stat of the match's rule set. The columns are {listed(table.headings)}"
            )
        if left_out := [heading for heading in headings.values() if heading not in stats.values()]:
            recording.notes.append(f"Not stats of the rule set, so left out: {listed(left_out)}.")
        table.expect_numbers(list(stats.values()))
        _add_events(table, rows, stats, recording)
    return recording


def _rows(table: Table, where: Mapping[str, str], recording: Recording) -> list[tuple[Row, str]]:
    players: dict[str, Json] = {}

    def keep(row: Row) -> tuple[Row, str] | None:
        if any(table.text(row, heading) != value for heading, value in where.items()):
            return None
        player_id = checked_id(table.text(row, table.columns["player"]) or "", "player")
        players.setdefault(
            player_id, {"playerId": player_id, "role": table.text(row, table.columns.get("role"))}
        )
        return row, player_id

    read = list(table.read(keep))
    recording.errors += [f"Line {item.line}: {item.reason}" for item in read if isinstance(item, BadRow)]
    recording.players = list(players.values())
    if not players:
        raise Failure("No row has a player" + (" and the values of --where" if where else ""))
    rows = [item for item in read if isinstance(item, tuple)]
    ((most_frequent, count),) = Counter(player_id for _, player_id in rows).most_common(1)
    if count > 1:
        recording.notes.append(
            f"{quoted(most_frequent)} has {count} rows, which add up as one match. Use --where to play one of several."
        )
    return rows


def _add_events(
    table: Table, rows: list[tuple[Row, str]], stats: Mapping[str, str], recording: Recording
) -> None:
    for row, player_id in rows:
        try:
            amounts = {stat: table.number(row.cells.get(heading), heading) for stat, heading in stats.items()}
        except BadCell as error:
            recording.errors.append(f"Line {row.line}: {error}")
        else:
            nonzero = {stat: amount for stat, amount in amounts.items() if amount}
            recording.events.append({"eventId": f"line-{row.line}", "stats": {player_id: nonzero}})
            recording.locations.append(f"Line {row.line}")


def _suggested_rule_set(headings: Collection[str]) -> str | None:
    """The built-in set with most of its stats in the file. A tie goes to the set with fewer rules."""
    fits = {
        name: (sum(normalized(stat) in headings for stat in rules.stats), -len(rules.rules))
        for name, rules in built_in().items()
    }
    best = max(fits, key=lambda name: fits[name])
    return best if fits[best][0] else None
