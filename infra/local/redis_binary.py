"""Finds a real Valkey or Redis server, installing conda-forge's Valkey when PATH has neither."""

import asyncio
import fcntl
import os
import shutil
from pathlib import Path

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
        fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel test workers all arrive here at once.
        if not (finished.exists() and server.exists()):
            asyncio.run(_install(prefix))
            finished.touch()
    return server


async def _install(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    packages = await solve(["conda-forge"], [VALKEY], virtual_packages=VirtualPackage.detect())
    await install(packages, target_prefix=prefix, show_progress=False)
