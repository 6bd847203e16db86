"""`rankline contest`: shows contests, and takes them from open to settled."""

import time
from typing import Annotated, Any

import typer

from infra.cli.client import Key, Url, connect, segment
from infra.cli.output import AsJson, Failure, print_fields, print_json, print_table

commands = typer.Typer()
contest = typer.Typer(help="Show, lock and settle fantasy contests.", no_args_is_help=True)
commands.add_typer(contest, name="contest")

_CONTESTS = "/api/v3/contests"
_UNDER_WAY = ("locking", "finalizing", "reopening")
_POLL_SECONDS = 0.5
_LONGEST_WAIT = 1800

ContestId = Annotated[str, typer.Argument(metavar="CONTEST")]
Reason = Annotated[str | None, typer.Option(help="Goes on the contest's record.")]
Wait = Annotated[bool, typer.Option(help="Wait until a large contest has reached its new state.")]


@contest.command("list")
def list_contests(as_json: AsJson = False, url: Url = None, key: Key = None) -> None:
    """List the contests."""
    with connect(url, key) as api:
        found = list(api.pages(_CONTESTS, "contests", limit=1000))
    if as_json:
        print_json({"contests": found})
    else:
        fields = ("contestId", "state", "teams", "ruleSet", "matchIds")
        print_table(
            ("Contest", "State", "Teams", "Rule set", "Matches"), [[c.get(f) for f in fields] for c in found]
        )


@contest.command()
def show(
    contest_id: ContestId,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many teams to show.")] = 10,
    around: Annotated[
        str | None, typer.Option(metavar="TEAM", help="Centre the standings on this team.")
    ] = None,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Show a contest and its standings."""
    with connect(url, key) as api:
        found, entries = api.get(f"{_CONTESTS}/{segment(contest_id)}"), []
        if "teams" in found:
            page = api.get(f"/api/v3/leaderboard/{segment(contest_id)}", limit=limit, aroundTeamId=around)
            entries = page["entries"]
    if as_json:
        print_json(found | {"entries": entries})
        return
    _print_contest(found)
    if entries:
        print()
        fields = ("rank", "teamId", "score", "prize")
        print_table(("Rank", "Team", "Score", "Prize"), [[entry.get(f) for f in fields] for entry in entries])


def _add_action(action: str, summary: str) -> None:
    @contest.command(action, help=summary)
    def act(
        contest_id: ContestId,
        reason: Reason = None,
        wait: Wait = True,
        as_json: AsJson = False,
        url: Url = None,
        key: Key = None,
    ) -> None:
        path, deadline = f"{_CONTESTS}/{segment(contest_id)}", time.monotonic() + _LONGEST_WAIT
        with connect(url, key) as api:
            found = api.post(f"{path}/{action}", {"reason": reason}, repeatable=True)
            while wait and found["state"] in _UNDER_WAY:
                if time.monotonic() > deadline:
                    raise Failure(f"The contest is still {found['state']}. See `rankline status`")
                time.sleep(_POLL_SECONDS)
                found = api.get(path)
        if as_json:
            print_json(found)
        else:
            _print_contest(found)


def _print_contest(found: dict[str, Any]) -> None:
    labels = {
        "contestId": "Contest",
        "name": "Name",
        "state": "State",
        "matchIds": "Matches",
        "ruleSet": "Rule set",
        "teams": "Teams",
        "prizesPaid": "Prizes paid",
        "seasonBoard": "Season board",
        "seasonRefused": "Totals that it refused",
    }
    print_fields({label: found[field] for field, label in labels.items() if field in found})


_add_action("lock", "Fix a contest's teams and rules, and start ranking it.")
_add_action("finalize", "Freeze a contest's standings and work out its prizes.")
_add_action("reopen", "Make a final contest live again, so that its matches can be corrected.")
_add_action("void", "End a contest for good, without prizes.")
