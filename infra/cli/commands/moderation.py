"""`rankline players`, `rankline scores` and `rankline admin-log`."""

import time
from collections.abc import Iterator
from http import HTTPStatus
from itertools import islice
from typing import Annotated, Any

import typer

from infra.cli.client import Client, board_path, segment, with_client
from infra.cli.flags import BoardName
from infra.cli.output import (
    AsJson,
    Failure,
    Yes,
    confirm,
    note,
    print_json,
    print_list,
    print_reply,
    print_table,
)

commands = typer.Typer()
players = typer.Typer(help="Ban, restore, export and erase players.", no_args_is_help=True)
scores = typer.Typer(help="Read players' submissions, and decide on them.", no_args_is_help=True)
commands.add_typer(players, name="players")
commands.add_typer(scores, name="scores")

Reason = Annotated[str | None, typer.Option(help="Kept with the decision, and in the admin log.")]

_PAGE_SIZE = 1000
_POLL_SECONDS = 2
_MAX_WAIT_SECONDS = 1800
_HEADINGS = {
    "acceptedAt": "Accepted",
    "playerId": "Player",
    "submissionId": "Submission",
    "score": "Score",
    "status": "Status",
    "reason": "Reason",
}


@players.command()
@with_client
def ban(api: Client, player: str, reason: Reason = None, as_json: AsJson = False) -> None:
    """Hide a player from every ranking, and refuse their scores."""
    print_reply(api.put(f"{_player_path(player)}/ban", {"reason": reason}), as_json, f"Banned {player}.")


@players.command()
@with_client
def restore(api: Client, player: str, as_json: AsJson = False) -> None:
    """Lift a ban."""
    print_reply(api.delete(f"{_player_path(player)}/ban"), as_json, f"Restored {player}.")


@players.command()
@with_client
def export(api: Client, player: str) -> None:
    """Print everything that is kept about a player, as JSON."""
    found = api.get(f"{_player_path(player)}/export")
    for board in found["boards"]:
        if len(board["submissions"]) < board["total"]:
            board["submissions"] = list(_all_submissions(api, board["board"], player))
    print_json(found)


@players.command()
@with_client
def erase(api: Client, player: str, yes: Yes = False, as_json: AsJson = False) -> None:
    """Erase a player's profile, scores, rewards, friend lists and teams. It can't be undone."""
    confirm(f"Erase {player!r} for good?", yes)
    status, reply = api.delete_with_status(_player_path(player))
    if status == HTTPStatus.ACCEPTED:
        note("The erasure has begun. It goes on even if you stop this command.")
        _wait_for_erasure(api, player)
    print_reply(reply, as_json, f"Erased {player}.")


@scores.command("list")
@with_client
def list_scores(api: Client, player: str, board: BoardName = "default", as_json: AsJson = False) -> None:
    """List a player's submissions, newest first."""
    print_list("submissions", list(_all_submissions(api, board, player)), _HEADINGS, as_json)


@scores.command()
@with_client
def held(api: Client, board: BoardName = "default", as_json: AsJson = False) -> None:
    """List the scores that wait for review, oldest first."""
    submissions = api.pages(f"{board_path(board)}/held", "submissions", limit=_PAGE_SIZE)
    print_list("submissions", list(submissions), _HEADINGS, as_json)


def _add_decision(action: str, done: str, summary: str) -> None:
    @scores.command(action, help=summary)
    @with_client
    def decide(
        api: Client,
        player: str,
        submission: str,
        board: BoardName = "default",
        reason: Reason = None,
        as_json: AsJson = False,
    ) -> None:
        path = f"{_submissions_path(board, player)}/{segment(submission)}"
        if action == "retract":
            reply = api.delete(path, reason=reason)
        else:
            reply = api.post(f"{path}/{action}", {"reason": reason}, repeatable=True)
        print_reply(reply, as_json, f"{done} {submission}.")


_add_decision("approve", "Approved", "Rank a held score.")
_add_decision("reject", "Rejected", "Turn a held score down.")
_add_decision(
    "retract", "Retracted", "Take a submission back, and work the player's standings out again from the rest."
)


@commands.command()
@with_client
def admin_log(
    api: Client,
    limit: Annotated[int, typer.Option(min=1, help="How many actions.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Show what admin keys have done, newest first."""
    actions = list(islice(api.pages("/api/v1/admin-log", "actions", limit=min(limit, _PAGE_SIZE)), limit))
    if as_json:
        print_json({"actions": actions})
    else:
        rows = [
            (a["at"], a["keyId"], a["action"], list(a["targets"].values()), a["outcome"]) for a in actions
        ]
        print_table(("At", "Key", "Action", "On", "Outcome"), rows)


def _wait_for_erasure(api: Client, player: str) -> None:
    shown, deadline = None, time.monotonic() + _MAX_WAIT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        erasure = api.get(f"{_player_path(player)}/erasure")
        if not erasure["inProgress"]:
            return
        left = "{boardsLeft:,} board(s), {friendListsLeft:,} friend list(s) and {contestsLeft:,} contest(s)"
        left = left.format_map(erasure)
        if left != shown:
            note(f"Still to clear: {left}.")
            shown = left
    raise Failure("The erasure has not finished, and goes on in the background. See `rankline status`")


def _all_submissions(api: Client, board: str, player: str) -> Iterator[Any]:
    offset = 0
    while page := api.get(_submissions_path(board, player), limit=_PAGE_SIZE, offset=offset)["submissions"]:
        yield from page
        offset += len(page)


def _player_path(player: str) -> str:
    return f"/api/v1/players/{segment(player)}"


def _submissions_path(board: str, player: str) -> str:
    return f"{board_path(board)}/players/{segment(player)}/submissions"
