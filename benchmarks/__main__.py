"""Runs the suites named as arguments, or all of them, each in a process of its own."""

import importlib
import os
import pkgutil
import subprocess
import sys

from benchmarks import suites
from benchmarks.report import Report


def main(names: list[str]) -> int:
    known = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))
    if unknown := set(names) - set(known):
        print(f"No suite named {', '.join(sorted(unknown))}. There are: {', '.join(known)}", file=sys.stderr)
        return 2
    if len(names) == 1:
        _keep_off_real_aws()
        importlib.import_module(f"{suites.__name__}.{names[0]}").run(Report())
        return 0
    print(Report.HEADER, flush=True)
    return max(subprocess.call([sys.executable, "-m", "benchmarks", name]) != 0 for name in names or known)


def _keep_off_real_aws() -> None:
    for name in [name for name in os.environ if name.startswith("AWS_") and name != "AWS_CA_BUNDLE"]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="testing",
        AWS_SECRET_ACCESS_KEY="testing",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
        POWERTOOLS_METRICS_DISABLED="true",  # They are lines on standard output, like the report.
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
