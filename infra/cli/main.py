"""The entry point of `rankline`."""

import importlib
import pkgutil

import typer

from infra.cli import commands


def build_cli() -> typer.Typer:
    cli = typer.Typer(
        help="Exact leaderboards and live fantasy scoring.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
    )
    cli.callback()(lambda: None)
    for name in sorted(module.name for module in pkgutil.iter_modules(commands.__path__)):
        cli.add_typer(importlib.import_module(f"{commands.__name__}.{name}").commands)
    return cli


def main() -> None:
    build_cli()()
