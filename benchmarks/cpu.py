"""The CPU time of other processes. It needs Linux's /proc."""

import os
import subprocess
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """Of a process and all its descendants."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split()
    own = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in children)
