"""Finds a real Valkey or Redis server, installing conda-forge's Valkey when PATH has neither."""

import asyncio
import fcntl
import os
import shutil
from pathlib import Path

from infra.conda import install_from_conda_forge

VALKEY = "valkey-server >=8,<10"


def find_redis_server() -> Path:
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
