"""From a new Python process to its first reply, with nothing on the path but the built zip.

Redis is a cluster behind TLS and a password, and the admin key is in Secrets Manager, as on AWS. What Lambda
itself adds, fetching the zip and joining the VPC, cannot be measured here.
"""

import json
import os
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from typing import NamedTuple

from chalice.local import LambdaEventConverter, RouteMatcher

import app
from benchmarks.report import Report
from infra.aws.packaging import build_package
from tests.support.deployment import RUNTIME, STACK, ZIP_RUNS_HERE, Deployment

RUNS = 7
TARGET_MS = 500
LEADERBOARD = "/api/v1/leaderboard"

_FIRST_REQUEST = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
import app
reply = app.app(json.loads(sys.argv[2]), None)
print(json.dumps([time.time(), time.process_time(), reply["statusCode"], reply["body"]]))
"""


class ColdStart(NamedTuple):
    ms: float
    cpu_ms: float

    def __str__(self) -> str:
        return f"{self.ms:.0f} ms ({self.cpu_ms:.0f} ms of CPU)"


def run(report: Report) -> None:
    with TemporaryDirectory() as name, ExitStack() as running:
        scratch = Path(name)
        package = build_package(scratch / "package", RUNTIME)
        with zipfile.ZipFile(package.zip_path) as archive:
            archive.extractall(scratch / "task")
            unzipped = sum(entry.file_size for entry in archive.infolist())
        size = f"{package.zip_path.stat().st_size / 1e6:.0f} MB; {unzipped / 1e6:.0f} MB unzipped"
        report.add("Size of the functions' zip", size, "250 MB unzipped", unzipped < 250e6)
        if not ZIP_RUNS_HERE:
            report.add("Cold start", f"not measured: the zip needs Linux and Python {RUNTIME.python}")
            return
        deployment = Deployment(package, scratch)
        running.callback(deployment.stop)
        deployment.start()
        settings = deployment.client("lambda").get_function_configuration(FunctionName=f"{STACK}-api")
        environment = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
        environment |= settings["Environment"]["Variables"] | {"AWS_ENDPOINT_URL": deployment.emulator_url}

        def cold(method: str, path: str, body: str | None = None, key: str | None = None) -> ColdStart:
            headers = {"content-type": "application/json"} | (
                {"authorization": f"Bearer {key}"} if key else {}
            )
            events = LambdaEventConverter(RouteMatcher(list(app.app.routes)))
            event = json.dumps(events.create_lambda_event(method, path, headers, body))
            return median_low(_first_reply(scratch / "task", event, environment) for _ in range(RUNS))

        write = cold("POST", f"{LEADERBOARD}/scores", '{"playerId": "ana", "score": 1}', deployment.admin_key)
        read = cold("GET", f"{LEADERBOARD}/rank/ana")
        report.add("Cold start to a first read, public", read, f"{TARGET_MS} ms", read.ms < TARGET_MS)
        keyed = cold("GET", f"{LEADERBOARD}/rank/ana", key=deployment.admin_key)
        report.add("The same with the admin key, which imports boto3", keyed)
        report.add("Cold start to a first write", write)


def _first_reply(task_root: Path, event: str, environment: dict[str, str]) -> ColdStart:
    # No site-packages, and no writing of bytecode, since Lambda's disk is read-only.
    command = [sys.executable, "-I", "-S", "-B", "-c", _FIRST_REQUEST, str(task_root), event]
    started = time.time()
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    answered, cpu_seconds, status, body = json.loads(printed.splitlines()[-1])
    assert status == 200, body
    return ColdStart((answered - started) * 1000, cpu_seconds * 1000)
