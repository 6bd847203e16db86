"""The entry point of `rankline`."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from chalicelib.errors import Refusal
from infra.cli import commands
from infra.cli.output import Failure, note


class _PlainFailures(TyperGroup):
    """What a user can put right is one line on stderr, never a traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (Failure, Refusal) as failure:
            note(f"Error: {failure}")
            raise typer.Exit(1) from None


def build_cli() -> typer.Typer:
    cli = typer.Typer(
        cls=_PlainFailures,
        help="Exact leaderboards and live fantasy scoring.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
    )
    cli.callback()(lambda: None)
    for name in sorted(module.name for module in pkgutil.iter_modules(commands.__path__)):
        cli.add_typer(importlib.import_module(f"{commands.__name__}.{name}").commands)
    return cli


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the locale cannot spell is escaped.
        sys.stdout.reconfigure(errors="backslashreplace")
    build_cli()()
