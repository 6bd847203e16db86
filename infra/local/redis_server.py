"""Runs the stack's own Valkey or Redis."""

import os
import signal
import subprocess
from pathlib import Path

from infra.local.loopback import HOST

SNAPSHOT = "dump.rdb"


def run_redis(program: Path, port: int, directory: Path) -> None:
    """Runs the server as a subprocess and forwards SIGTERM, since the server can't watch for the parent's death."""
    options = {
        "bind": HOST,
        "port": port,
        "dir": directory,
        "dbfilename": SNAPSHOT,
        # Save only when the AWS emulator does, so that Redis never has scores that DynamoDB lacks.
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
