"""Runs the suites named as arguments, or all of them, each in a process of its own."""

import importlib
import pkgutil
import subprocess
import sys

from benchmarks import suites
from benchmarks.report import Report
from infra.local.environment import leave_real_aws


def main(names: list[str]) -> int:
    known = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))
    if unknown := set(names) - set(known):
        print(f"No suite named {', '.join(sorted(unknown))}. There are: {', '.join(known)}", file=sys.stderr)
        return 2
    if len(names) == 1:
        leave_real_aws()
        importlib.import_module(f"{suites.__name__}.{names[0]}").run(Report())
        return 0
    print(Report.HEADER, flush=True)
    return max(subprocess.call([sys.executable, "-m", "benchmarks", name]) != 0 for name in names or known)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
