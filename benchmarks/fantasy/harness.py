"""The local stack's Redis and AWS emulator, with tables and queues that its own workers never touch."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from chalicelib.backends.aws import AwsClients
from chalicelib.settings import load_settings
from infra.aws.resources import create_resources
from tests.support.local_stack import RunningStack
from tests.support.service import ADMIN_KEY, Service


class Invocation(NamedTuple):
    """In seconds. `readable` is `None` where no standings were published."""

    readable: float
    whole: float
    in_aws: float


class Run(NamedTuple):
    cold: Invocation
    warm: list[Invocation]
    peak_bytes: int | None


@contextmanager
def emulated_service() -> Iterator[Service]:
    with tempfile.TemporaryDirectory() as directory, RunningStack(directory) as stack:
        os.environ.update(stack.environment)
        aws = AwsClients()
        clients = {name: aws.client(name) for name in ("dynamodb", "s3", "sqs", "sns")}
        os.environ.update(create_resources("bench-", **clients), RANKLINE_ADMIN_KEY=ADMIN_KEY)
        service = Service(load_settings(), aws)
        try:
            yield service
        finally:  # Otherwise the stack would save all this data when it stops.
            clients["dynamodb"].delete_table(TableName=service.services.data_table.name)
            service.services.redis.call("FLUSHALL")


def score(invocations: list[list[str]]) -> Run:
    command = [sys.executable, "-m", "benchmarks.fantasy.scoring_function"]
    output = subprocess.run(
        command, input=json.dumps(invocations), stdout=subprocess.PIPE, text=True, check=True
    )
    result = json.loads(output.stdout.splitlines()[-1])
    cold, *warm = (Invocation(*timing) for timing in result["timings"])
    return Run(cold, warm, result["peakBytes"])
