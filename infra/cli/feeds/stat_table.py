"""A table with a row for each player and a column for each stat."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from chalicelib.errors import quoted
from chalicelib.fantasy.rules.catalog import built_in
from chalicelib.text import checked_id
from infra.cli.feeds.recording import Json, Recording
from infra.cli.output import Failure
from infra.cli.tables.columns import Column, folded, listed
from infra.cli.tables.rows import BadCell, BadRow, Row
from infra.cli.tables.table import Layout, Table, open_table

# Given the built-in rule set that suits the file and the file's players, the stats that the match takes.
FindStats = Callable[[str | None, list[Json]], Collection[str]]


def read_stat_table(
    path: Path, layout: Layout, player_column: str | None, only: Mapping[str, str], find_stats: FindStats
) -> Recording:
    """`only` keeps the rows that have those values, such as one fixture's."""
    wanted = [
        Column(
            "player", "--player-column", [["playerId"], ["player"], ["name"]], player_column, required=True
        ),
        Column("role", "--ignore-column", [["role"], ["position"]], None),
    ]
    with open_table(path, wanted, layout) as table:
        if unknown := [heading for heading in only if heading not in table.headings]:
            raise Failure(f"--where names {listed(unknown)}, but the columns are {listed(table.headings)}")
        headings = {folded(h): h for h in table.unused if h not in layout.ignored and h not in only}
        recording = Recording(_suiting(headings), remarks=list(table.remarks))
        rows = _rows(table, only, recording)
        stats = {
            stat: headings[folded(stat)]
            for stat in find_stats(recording.rule_set, recording.players)
            if folded(stat) in headings
        }
        if not stats:
            raise Failure(
                f"No column is a stat of the match's rule set. The columns are {listed(table.headings)}"
            )
        if left_out := [heading for heading in headings.values() if heading not in stats.values()]:
            recording.remarks.append(f"Not stats of the rule set, so left out: {listed(left_out)}.")
        table.expect_numbers(list(stats.values()))
        _add_events(table, rows, stats, recording)
    return recording


def _rows(table: Table, only: Mapping[str, str], recording: Recording) -> list[tuple[Row, str]]:
    players: dict[str, Json] = {}

    def keep(row: Row) -> tuple[Row, str] | None:
        if any(table.text(row, heading) != value for heading, value in only.items()):
            return None
        player_id = checked_id(table.text(row, table.columns["player"]) or "", "player")
        players.setdefault(
            player_id, {"playerId": player_id, "role": table.text(row, table.columns.get("role"))}
        )
        return row, player_id

    read = list(table.read(keep))
    recording.faults += [f"Line {item.line}: {item.reason}" for item in read if isinstance(item, BadRow)]
    recording.players = list(players.values())
    if not players:
        raise Failure("No row has a player" + (" and the values of --where" if only else ""))
    rows = [item for item in read if isinstance(item, tuple)]
    ((busiest, count),) = Counter(player_id for _, player_id in rows).most_common(1)
    if count > 1:
        recording.remarks.append(
            f"{quoted(busiest)} has {count} rows, which add up as one match. Use --where to play one of several."
        )
    return rows


def _add_events(
    table: Table, rows: list[tuple[Row, str]], stats: Mapping[str, str], recording: Recording
) -> None:
    for row, player_id in rows:
        try:
            line = {stat: amount for stat, heading in stats.items() if (amount := table.number(row, heading))}
        except BadCell as fault:
            recording.faults.append(f"Line {row.line}: {fault}")
        else:
            recording.events.append({"eventId": f"line-{row.line}", "stats": {player_id: line}})
            recording.places.append(f"Line {row.line}")


def _suiting(headings: Collection[str]) -> str | None:
    """The built-in set with most of its stats in the file. Of two that tie, the one with fewer rules."""
    fits = {
        name: (sum(folded(stat) in headings for stat in rules.stats), -len(rules.rules))
        for name, rules in built_in().items()
    }
    best = max(fits, key=lambda name: fits[name])
    return best if fits[best][0] else None
