"""Release 0.1.0, for comparison. `BENCH_EARLIER_RELEASE` may name a checkout of it in which `make setup` has run."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.local_stack import RANKLINE_UP, RunningStack

_BENCHMARKS = Path(__file__).parent


def earlier_checkout() -> Path | None:
    named = os.environ.get("BENCH_EARLIER_RELEASE")
    return Path(named).absolute() if named else None


def beside(measured: str, earlier: str | None) -> str:
    return f"{measured}; release 0.1.0: {earlier}" if earlier else measured


@contextmanager
def new_stack(checkout: Path | None = None, **env: str) -> Iterator[RunningStack]:
    """Of this checkout, or of another."""
    other = {"command": (_python(checkout), *RANKLINE_UP[1:]), "checkout": checkout} if checkout else {}
    # A save would take a core in mid-run. Release 0.1.0 saves only when it stops.
    options = () if checkout else ("--save-every", "86400")
    with (
        tempfile.TemporaryDirectory() as directory,
        RunningStack(directory, *options, env=env, **other) as stack,
    ):
        yield stack


def run_module(module: str, argument: str, checkout: Path | None = None) -> str:
    """Runs a module of these benchmarks on a checkout's app, and returns the last line that it prints."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "benchmarks").symlink_to(_BENCHMARKS)
        env = os.environ | {"PYTHONPATH": str(checkout or _BENCHMARKS.parent)}
        command = [_python(checkout), "-m", module, argument]
        return subprocess.check_output(command, cwd=directory, env=env, text=True).splitlines()[-1]


def _python(checkout: Path | None) -> str:
    return str(checkout / ".venv/bin/python") if checkout else sys.executable
