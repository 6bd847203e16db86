"""`rankline history`, `winners`, `amendments` and `end-season`."""

import csv
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from infra.cli.client import Client, Key, Url, connect, segment
from infra.cli.flags import BoardName, RegionCode, ranking_query
from infra.cli.output import AsJson, Failure, json_text, note, print_json, print_table, say

commands = typer.Typer()

PastPeriod = Annotated[
    str, typer.Option("--period", help="daily, weekly, monthly, season, or alltime for an ended tournament.")
]
PastKey = Annotated[str | None, typer.Option("--period-key", help="2026-03-20, 2026-W12, 2026-03 or 3.")]

_API = "/api/v1/leaderboard"
_WINNER_FIELDS = (
    *("rank", "playerId", "score", "type", "value", "claimed"),
    *("rewardId", "board", "period", "periodKey", "region"),
)


@commands.command()
def history(
    board: BoardName = "default",
    region: RegionCode = None,
    period: PastPeriod = "daily",
    period_key: PastKey = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=1, max=1000, help="`export` has no limit.")
    ] = 100,
    offset: Annotated[int, typer.Option(min=0, help="Rows to pass over.")] = 0,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """List the closed periods or, with --period-key, the standings of one."""
    query = ranking_query(board, region, period, period_key)
    with connect(url, key) as api:
        if period_key is None:
            periods = list(islice(api.pages(f"{_API}/periods", "periods", **query), offset, offset + limit))
            reply = {"periods": periods}
        else:
            reply = api.get(f"{_API}/history", limit=limit, offset=offset, **query)
    if as_json:
        print_json(reply)
    elif period_key is None:
        _print(periods, periodKey="Period", endsAt="Ended", total="Players", archived="Archived")
    else:
        _print(reply["entries"], rank="Rank", playerId="Player", playerName="Name", score="Score")
        page: dict[str, Any] = reply
        state = f"the archive keeps {page['archived']:,}" if page["closedAt"] else "nothing is archived"
        note(f"{len(page['entries']):,} of {page['total']:,} players; {state}.")


@commands.command()
def winners(
    file: Annotated[Path, typer.Argument(help="Where to write; - is standard output.")] = Path("-"),
    board: BoardName = "default",
    region: RegionCode = None,
    period: PastPeriod = "daily",
    period_key: PastKey = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON Lines.")] = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Write a closed period's rewards as CSV; by default the latest period's."""
    from infra.cli.transfer.exporting import replacing

    query, written = ranking_query(board, region, period, period_key), 0
    with connect(url, key) as api:
        query["periodKey"] = period_key or _latest_closed(api, query)
        with replacing(file) as out:
            table = csv.writer(
                out, delimiter="\t" if file.suffix.lower() == ".tsv" else ",", lineterminator="\n"
            )
            lines = as_json or file.suffix.lower() in (".jsonl", ".ndjson", ".json")
            if not lines:
                table.writerow(_WINNER_FIELDS)
            for reward in api.pages(f"{_API}/winners", "winners", **query):
                written += 1
                if lines:
                    out.write(json_text(reward) + "\n")
                else:
                    table.writerow(_cell(reward.get(field)) for field in _WINNER_FIELDS)
    note(f"Exported {written:,} rewards of {query['periodKey']}.")


@commands.command()
def amendments(
    board: BoardName = "default", as_json: AsJson = False, url: Url = None, key: Key = None
) -> None:
    """List what changed in periods after they closed, and whether the winners would now differ."""
    with connect(url, key) as api:
        found = list(api.pages(f"/api/v1/boards/{segment(board)}/amendments", "amendments"))
    if as_json:
        print_json({"amendments": found})
        return
    verdicts = {True: "would differ", False: "the same", None: "unknown"}
    _print(
        [amendment | {"winners": verdicts[amendment["winnersDiffer"]]} for amendment in found],
        period="Period",
        periodKey="Key",
        region="Region",
        playerId="Player",
        previousScore="Was",
        score="Now",
        winners="Winners",
    )


@commands.command()
def end_season(
    season: Annotated[str | None, typer.Argument(help="Its number; by default the current one.")] = None,
    board: BoardName = "default",
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """End a season now. It closes, and grants its rewards, after the board's grace time."""
    path = f"/api/v1/boards/{segment(board)}"
    with connect(url, key) as api:
        season = season or api.get(f"{path}/season")["periodKey"]
        following = api.post(f"{path}/seasons/{segment(season)}/end", repeatable=True)
    if as_json:
        print_json(following)
    else:
        say(f"Season {season} has ended. {board} is in season {following['periodKey']}.")


def _latest_closed(api: Client, query: dict[str, Any]) -> str:
    periods = api.get(f"{_API}/periods", limit=1, **query)["periods"]
    if not periods:
        raise Failure(f"{query['board']} has no closed {query['period']} period")
    return str(periods[0]["periodKey"])


def _print(rows: list[dict[str, Any]], **headings: str) -> None:
    print_table(list(headings.values()), ([row.get(field) for field in headings] for row in rows))


def _cell(value: object) -> str:
    """Text is kept from becoming a spreadsheet's formula; anything else is written as JSON."""
    from infra.cli.tables.quoting import to_cell

    if value is None:
        return ""
    return to_cell(value) if isinstance(value, str) else json_text(value)
