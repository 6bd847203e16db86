"""`rankline keys` and `rankline token`."""

from typing import Annotated

import typer

from infra.cli.client import Key, Url, connect, segment
from infra.cli.output import AsJson, note, print_json, print_table, say

commands = typer.Typer()
keys = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)
commands.add_typer(keys, name="keys")


@keys.command()
def create(
    role: Annotated[str, typer.Option(help="server or admin.")] = "server",
    name: Annotated[str | None, typer.Option(help="What the key is for.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Create an API key, and print it this once."""
    with connect(url, key) as api:
        created = api.post("/api/v1/keys", {"role": role, "name": name})
    if as_json:
        print_json(created)
    else:
        say(created["key"])
        note(f"Created the {created['role']} key {created['keyId']}. It cannot be shown again.")


@keys.command("list")
def list_keys(as_json: AsJson = False, url: Url = None, key: Key = None) -> None:
    """List the API keys, without their secrets."""
    with connect(url, key) as api:
        reply = api.get("/api/v1/keys")
    if as_json:
        print_json(reply)
    else:
        rows = ([k["keyId"], k["role"], k["createdAt"], k.get("name")] for k in reply["keys"])
        print_table(["Id", "Role", "Created", "Name"], rows)


@keys.command()
def revoke(
    key_id: Annotated[str, typer.Argument(help="From `rankline keys list`.")],
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Revoke an API key."""
    with connect(url, key) as api:
        reply = api.delete(f"/api/v1/keys/{segment(key_id)}")
    if as_json:
        print_json(reply)
    else:
        say(f"Revoked {key_id}.")


@commands.command()
def token(
    player: Annotated[str, typer.Argument(help="The player's id.")],
    expires_in: Annotated[int, typer.Option(help="Seconds.")] = 3600,
    as_json: AsJson = False,
    url: Url = None,
    key: Key = None,
) -> None:
    """Print a token with which a player acts for themselves."""
    with connect(url, key) as api:
        minted = api.post("/api/v1/tokens", {"playerId": player, "expiresIn": expires_in}, repeatable=True)
    if as_json:
        print_json(minted)
    else:
        say(minted["token"])
