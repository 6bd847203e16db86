"""`rankline up`: the whole service on this machine."""

import os
import shlex
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.local.environment import AWS_SERVICES, parse_services
from infra.local.failure import StackFailure

if TYPE_CHECKING:
    from infra.local.stack import ReadyStack

commands = typer.Typer()

_DEFAULT_WORKERS = max(2, min(os.cpu_count() or 2, 8))


class AwsStandIn(StrEnum):
    MINISTACK = "ministack"
    LOCALSTACK = "localstack"


@commands.command()
def up(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The API's port; 0 picks a free one.")] = 8000,
    directory: Annotated[Path, typer.Option("--dir", help="Where state and logs are kept.")] = Path(
        ".rankline"
    ),
    workers: Annotated[
        int, typer.Option(min=1, max=64, help="Processes that serve HTTP.")
    ] = _DEFAULT_WORKERS,
    aws: Annotated[
        AwsStandIn,
        typer.Option(
            envvar="RANKLINE_LOCAL_AWS",
            case_sensitive=False,
            help="What stands in for AWS. MiniStack is built in; LocalStack must be running at LOCALSTACK_HOST.",
        ),
    ] = AwsStandIn.MINISTACK,
    localstack_services: Annotated[
        str,
        typer.Option(
            envvar="RANKLINE_LOCALSTACK_SERVICES",
            help="With --aws localstack: the services that it serves. MiniStack serves the rest.",
        ),
    ] = ",".join(AWS_SERVICES),
    app_module: Annotated[str, typer.Option(hidden=True, help="For testing the stack itself.")] = "app",
) -> None:
    """Run the whole service on this machine, until Ctrl-C."""
    from infra.local.stack import StackOptions, run_stack

    try:
        on_localstack = parse_services(localstack_services) if aws is AwsStandIn.LOCALSTACK else []
        run_stack(StackOptions(port, directory, workers, on_localstack, app_module), announce)
    except StackFailure as failure:
        typer.echo(f"Error: {failure}", err=True)
        raise typer.Exit(1) from None
    typer.echo(f"Stopped. The state is saved in {directory}.")


def announce(stack: "ReadyStack") -> None:
    key = shlex.quote(stack.admin_key)
    authorization = shlex.quote(f"Authorization: Bearer {stack.admin_key}")
    typer.echo(f"""Rankline is running. Ctrl-C stops it and saves its state.

  URL        {stack.url}
  Admin key  {stack.admin_key}
  Logs       {stack.state.logs}

Open the URL in a browser for the console. `rankline demo` fills it with boards and a live match.

Submit a score, then read the ranking:

  curl {stack.url}/api/v1/leaderboard/scores -H {authorization} -d '{{"playerId": "ada", "score": 100}}'
  curl {stack.url}/api/v1/leaderboard/top

For the other rankline commands:

  export RANKLINE_URL={stack.url} RANKLINE_KEY={key}
""")
