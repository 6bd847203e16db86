"""Records what the release stores, replies and offers, into `tests/compatibility/released/`.

    git worktree add --detach ../released aebe1e1 && make -C ../released setup
    ../released/.venv/bin/python tests/compatibility/recorder ../released [stored] [state-folder] [surface]

The modules in this folder import the release's code, not today's, so they keep the release's names.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE = "aebe1e1"
PARTS = ("stored", "state-folder", "surface")


def require_release(checkout):
    def git(*arguments):
        return subprocess.run(["git", "-C", checkout, *arguments], capture_output=True, text=True).stdout

    if not git("rev-parse", "HEAD").startswith(RELEASE):
        sys.exit(f"{checkout} is not a checkout of {RELEASE}.")
    if git("status", "--porcelain"):
        sys.exit(f"{checkout} has uncommitted changes.")


def import_from(checkout):
    """Everything comes from the checkout but `tests.compatibility`, which it lacks."""
    sys.dont_write_bytecode = True
    sys.path[0] = str(checkout)
    sys.path.append(str(Path(__file__).resolve().parents[3]))
    for name in [name for name in os.environ if name.startswith("RANKLINE_")]:
        del os.environ[name]
    os.environ.update(PYTHONDONTWRITEBYTECODE="1", POWERTOOLS_METRICS_DISABLED="true")
    importlib.import_module("tests.conftest")  # Sets dummy AWS credentials.
    for name in ("app", "chalicelib", "infra", "tests.support"):
        assert Path(importlib.import_module(name).__file__).is_relative_to(checkout), name


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; by default all")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    require_release(arguments.checkout)
    import_from(arguments.checkout.resolve())

    from tests.support.redis_server import RedisServer

    for part in arguments.parts or PARTS:
        recorder = importlib.import_module(f"tests.compatibility.recorder.{part.replace('-', '_')}")
        with tempfile.TemporaryDirectory() as scratch:
            redis_server = RedisServer(scratch).start()
            try:
                recorder.record(redis_server, Path(scratch))
            finally:
                redis_server.kill()
        print(f"Recorded: {part}")


main()
