"""The flags that the reader's messages name, for every command that reads a table to offer."""

from typing import Annotated

import typer

from infra.cli.tables.numbers import DecimalMark

_PANEL = "File"

EncodingName = Annotated[
    str | None, typer.Option("--encoding", help="Such as cp1250 or cp932.", rich_help_panel=_PANEL)
]
Delimiter = Annotated[
    str | None, typer.Option("--delimiter", help="One character, or tab.", rich_help_panel=_PANEL)
]
Mark = Annotated[
    DecimalMark | None,
    typer.Option("--decimal-mark", case_sensitive=False, help="Settles 1,234.", rich_help_panel=_PANEL),
]
NoHeader = Annotated[
    bool, typer.Option("--no-header", help="Columns are named 1, 2, 3…", rich_help_panel=_PANEL)
]
Ignored = Annotated[
    list[str] | None,
    typer.Option("--ignore-column", help="Never pick this column. Repeatable.", rich_help_panel="Columns"),
]
