"""Holds a board of a running stack in the state that a replay passes through too quickly to be seen."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tests.support.local_stack import RunningStack

_IMPORTS = """
import sys
from chalicelib.boards.tasks import CheckBoard
from chalicelib.wiring.services import current_services
services, name = current_services(), sys.argv[1]
"""


@contextmanager
def catching_up(stack: RunningStack, board: str) -> Iterator[None]:
    def run(statement: str) -> None:
        command = [sys.executable, "-c", _IMPORTS + statement, board]
        subprocess.run(command, env=os.environ | stack.environment, check=True)
        stack.drain()

    stack.drain()
    run("services.boards.replayer.begin(services.boards.catalog.consistent(name))")
    try:
        yield
    finally:
        run("services.tasks.run_soon(CheckBoard(name))")
