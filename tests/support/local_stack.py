"""The real `rankline up`, run as a user would run it, for tests and benchmarks.

    with RunningStack(tmp_path) as stack:
        stack.http.post("/api/v1/leaderboard/scores", json={"playerId": "A", "score": 10})
        stack.drain()

A start costs a few seconds of CPU, so share one within a module.
"""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import httpx

from chalicelib.backends.aws import AwsClients
from chalicelib.backends.s3 import Bucket
from infra.local.state_directory import StateDirectory

START_SECONDS = 120
RANKLINE_UP = (sys.executable, "-c", "from infra.cli.main import main; main()", "up")

_PROJECT = Path(__file__).parents[2]
# What `make test-localstack` sets. Any other setting in a developer's shell would change the results.
_INHERITED = ("RANKLINE_LOCAL_AWS", "RANKLINE_LOCALSTACK_SERVICES")
_BANNER = re.compile(r"URL +(\S+)\n +Admin key +(.+)\n")


class StackExited(Exception):
    """The message is all that the command printed."""


class RunningStack:
    """`http` is a client that sends the admin key. `options` are added to the command line."""

    def __init__(self, directory, *options, env=None, command=RANKLINE_UP, checkout=_PROJECT):
        self._checkout = checkout
        self.directory = Path(directory) / "stack"
        self._command = [*command, "--port", "0", "--dir", str(self.directory), *options]
        self._output = Path(directory) / f"stack-{id(self)}.out"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("RANKLINE_") or k in _INHERITED}
        self._env = inherited | (env or {})
        self.http = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def output(self):
        return self._output.read_text()

    @property
    def function_log(self):
        return (self.directory / "logs" / "functions.log").read_text()

    @property
    def environment(self):
        """The functions' variables: Redis's URL, the AWS endpoints, the socket URLs and so on."""
        return StateDirectory(self.directory).environment()

    def start(self):
        """After `stop`, starts again from the saved state, on a new port."""
        self._output.parent.mkdir(parents=True, exist_ok=True)
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                self._command, stdout=output, stderr=subprocess.STDOUT, env=self._env, cwd=self._checkout
            )
        deadline = time.monotonic() + START_SECONDS
        while not (banner := _BANNER.search(self.output)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise StackExited(self.output)
            time.sleep(0.02)
        self.url, self.admin_key = banner.groups()
        self.socket_url = self.environment["RANKLINE_SOCKET_URL"]
        authorization = {"Authorization": f"Bearer {self.admin_key}"}
        self.http = httpx.Client(base_url=self.url, headers=authorization, timeout=120, trust_env=False)
        return self

    def stop(self, signal_number=signal.SIGTERM):
        """Returns the exit status."""
        if self.http:
            self.http.close()
        self.process.send_signal(signal_number)
        return self.process.wait(START_SECONDS)

    def restart(self):
        assert self.stop() == 0, self.output
        return self.start()

    def drain(self):
        reply = self.http.post("/_local/drain", timeout=900)
        assert reply.status_code == 200, reply.text

    def set_clock(self, moment):
        """Also runs each schedule once. Follow it with `drain` for the work that they queue."""
        reply = self.http.post("/_local/clock", json={"now": moment})
        assert reply.status_code == 200, reply.text

    def bucket(self):
        """The ledger's bucket, through a client that is set up as the functions' is."""
        aws, variables = AwsClients(), self.environment
        with mock.patch.dict(os.environ, variables):
            aws.client("s3")
        return Bucket(aws, variables["RANKLINE_BUCKET"])

    def aws_client(self, service, endpoint_url=None):
        import boto3

        variables = self.environment
        own_endpoint = variables.get(f"AWS_ENDPOINT_URL_{service.upper()}")
        return boto3.client(
            service,
            endpoint_url=endpoint_url or own_endpoint or variables["AWS_ENDPOINT_URL"],
            region_name=variables["AWS_REGION"],
            aws_access_key_id=variables["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=variables["AWS_SECRET_ACCESS_KEY"],
        )
