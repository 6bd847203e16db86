"""`rankline players`, `rankline scores` and `rankline admin-log`."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

import typer

from infra.cli.client import Client, Key, Url, connect, segment
from infra.cli.flags import BoardName
from infra.cli.output import AsJson, print_json, print_table, say

commands = typer.Typer()
players = typer.Typer(help="Ban, restore, export and erase players.", no_args_is_help=True)
scores = typer.Typer(help="Read players' submissions, and decide on them.", no_args_is_help=True)
commands.add_typer(players, name="players")
commands.add_typer(scores, name="scores")

Reason = Annotated[str | None, typer.Option(help="Kept with the decision, and in the admin log.")]

_PAGE = 1000


@players.command()
def ban(
    player: str, reason: Reason = None, as_json: AsJson = False, url: Url = None, key: Key = None
) -> None:
    """Hide a player from every ranking, and refuse their scores."""
    with connect(url, key) as api:
        _done(api.put(f"{_player(player)}/ban", {"reason": reason}), f"Banned {player}.", as_json)


@players.command()
def restore(player: str, as_json: AsJson = False, url: Url = None, key: Key = None) -> None:
    """Lift a ban."""
    with connect(url, key) as api:
        _done(api.delete(f"{_player(player)}/ban"), f"Restored {player}.", as_json)


@players.command()
def export(player: str, url: Url = None, key: Key = None) -> None:
    """Print everything that is kept about a player, as JSON."""
    with connect(url, key) as api:
        found = api.get(f"{_player(player)}/export")
        for board in found["boards"]:
            if len(board["submissions"]) < board["total"]:
                board["submissions"] = list(_trail(api, board["board"], player))
    print_json(found)


@players.command()
def erase(
    player: str,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Erase a player's profile, scores, rewards, friend lists and teams. It can't be undone."""
    if not yes:
        typer.confirm(f"Erase {player!r} for good?", abort=True, err=True)
    with connect(url, key) as api:
        _done(api.delete(_player(player)), f"Erased {player}.", as_json)


@scores.command("list")
def list_scores(
    player: str, board: BoardName = "default", as_json: AsJson = False, url: Url = None, key: Key = None
) -> None:
    """List a player's submissions, newest first."""
    with connect(url, key) as api:
        _print_submissions(list(_trail(api, board, player)), as_json)


@scores.command()
def held(board: BoardName = "default", as_json: AsJson = False, url: Url = None, key: Key = None) -> None:
    """List the scores that wait for review, oldest first."""
    with connect(url, key) as api:
        _print_submissions(
            list(api.pages(f"/api/v1/boards/{segment(board)}/held", "submissions", limit=_PAGE)), as_json
        )


@scores.command()
def approve(
    player: str,
    submission: str,
    board: BoardName = "default",
    reason: Reason = None,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Rank a held score."""
    with connect(url, key) as api:
        reply = api.post(
            f"{_submission(board, player, submission)}/approve", {"reason": reason}, repeatable=True
        )
    _done(reply, f"Approved {submission}.", as_json)


@scores.command()
def reject(
    player: str,
    submission: str,
    board: BoardName = "default",
    reason: Reason = None,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Turn a held score down."""
    with connect(url, key) as api:
        reply = api.post(
            f"{_submission(board, player, submission)}/reject", {"reason": reason}, repeatable=True
        )
    _done(reply, f"Rejected {submission}.", as_json)


@scores.command()
def retract(
    player: str,
    submission: str,
    board: BoardName = "default",
    reason: Reason = None,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Take a submission back, and work the player's standings out again from the rest."""
    with connect(url, key) as api:
        _done(
            api.delete(_submission(board, player, submission), reason=reason),
            f"Retracted {submission}.",
            as_json,
        )


@commands.command()
def admin_log(
    limit: Annotated[int, typer.Option(min=1, help="How many actions.")] = 50,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Show what admin keys have done, newest first."""
    with connect(url, key) as api:
        actions = list(islice(api.pages("/api/v1/admin-log", "actions", limit=min(limit, _PAGE)), limit))
    if as_json:
        print_json({"actions": actions})
    else:
        rows = [
            (a["at"], a["keyId"], a["action"], list(a["targets"].values()), a["outcome"]) for a in actions
        ]
        print_table(("At", "Key", "Action", "On", "Outcome"), rows)


def _trail(api: Client, board: str, player: str) -> Iterator[Any]:
    offset = 0
    while page := api.get(_submissions(board, player), limit=_PAGE, offset=offset)["submissions"]:
        yield from page
        offset += len(page)


def _print_submissions(submissions: list[Any], as_json: bool) -> None:
    if as_json:
        print_json({"submissions": submissions})
    else:
        fields = ("acceptedAt", "playerId", "submissionId", "score", "status", "reason")
        rows = [[submission.get(field) for field in fields] for submission in submissions]
        print_table(("Accepted", "Player", "Submission", "Score", "Status", "Reason"), rows)


def _done(reply: Any, text: str, as_json: bool) -> None:
    if as_json:
        print_json(reply)
    else:
        say(text)


def _player(player: str) -> str:
    return f"/api/v1/players/{segment(player)}"


def _submissions(board: str, player: str) -> str:
    return f"/api/v1/boards/{segment(board)}/players/{segment(player)}/submissions"


def _submission(board: str, player: str, submission: str) -> str:
    return f"{_submissions(board, player)}/{segment(submission)}"
