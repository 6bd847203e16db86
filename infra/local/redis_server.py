"""Finds and runs the stack's own Valkey or Redis."""

import asyncio
import fcntl
import os
import shutil
import signal
import subprocess
from pathlib import Path

from infra.conda import install_from_conda_forge
from infra.local.loopback import HOST

SNAPSHOT = "dump.rdb"
VALKEY = "valkey-server >=8,<10"


def find_redis_server() -> Path:
    """Installs conda-forge's Valkey if PATH has no server."""
    on_path = shutil.which("valkey-server") or shutil.which("redis-server")
    if on_path:
        return Path(on_path)
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rankline"
    home.mkdir(parents=True, exist_ok=True)
    prefix, finished = home / "valkey", home / "valkey.installed"
    server = prefix / "bin" / "valkey-server"
    with (home / "valkey.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Several stacks or test workers may start at once.
        if not (finished.exists() and server.exists()):
            asyncio.run(install_from_conda_forge(VALKEY, prefix))
            finished.touch()
    return server


def run_redis(program: Path, port: int, directory: Path) -> None:
    """Runs the server as a subprocess and forwards SIGTERM, since the server can't watch for the parent's death."""
    options = {
        "bind": HOST,
        "port": port,
        "dir": directory,
        "dbfilename": SNAPSHOT,
        # Save only at a stop, when the tables are saved too, so that Redis has exactly their scores.
        "save": "",
        "shutdown-on-sigterm": "save",
        "maxmemory-policy": "noeviction",
    }
    command = [str(program), *(word for name, value in options.items() for word in (f"--{name}", str(value)))]
    started: list[subprocess.Popen[bytes]] = []
    stopping = False

    def stop(*_: object) -> None:
        nonlocal stopping
        stopping = True
        for server in started:
            server.terminate()

    signal.signal(signal.SIGTERM, stop)
    # The server refuses to start under a locale that is not installed.
    started.append(subprocess.Popen(command, env={**os.environ, "LC_ALL": "C"}))
    if stopping:
        stop()
    status = started[0].wait()
    os._exit(status if status >= 0 else 128 - status)
