"""The tasks function in a process of its own, so that its memory is its own.

Its arguments are the instant at which its clock stands, and a board's name. It closes that board's periods, and prints
the seconds taken, how many of them were spent in DynamoDB calls, and its peak memory.
"""

import json
import resource
import sys
import time
from collections import deque
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import app
from chalicelib.backends.dynamodb import Table
from chalicelib.backends.queues import Queue
from chalicelib.boards.archive.tasks import CloseBoard
from chalicelib.clock import Clock
from chalicelib.settings import load_settings
from chalicelib.wiring.services import Services, install


class StoppedClock(Clock):
    def __init__(self, instant: int) -> None:
        self._instant = instant

    def now(self) -> int:
        return self._instant


def main(instant: str, name: str) -> None:
    services = install(Services(load_settings(), StoppedClock(int(instant))))
    context = SimpleNamespace(aws_request_id="benchmark", get_remaining_time_in_millis=lambda: 900_000)
    queued: deque[bytes] = deque()
    call, in_dynamodb = Table._call, []

    def keep_tasks(queue: Queue, bodies: list[bytes], delay_seconds: int = 0) -> None:
        """Nothing goes to SQS, where the local stack's own workers would take it."""
        if queue is Queue.TASKS:
            queued.extend(bodies)

    def timed_call(*arguments: Any, **options: Any) -> Any:
        began = time.perf_counter()
        try:
            return call(*arguments, **options)
        finally:
            in_dynamodb.append(time.perf_counter() - began)

    services.queues.send_bodies = keep_tasks
    services.tasks.run_soon(CloseBoard(name, services.boards.catalog.cached(name).uid))
    Table._call = timed_call
    started = time.perf_counter()
    while queued:
        record = {"messageId": "1", "body": queued.popleft().decode(), "receiptHandle": "-"}
        report = app.run_tasks({"Records": [record]}, context)
        assert not report["batchItemFailures"], report
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "inDynamoDb": sum(in_dynamodb), "peakBytes": peak_bytes()}))


def peak_bytes() -> int:
    """On Linux `getrusage` would report the peak of the process that started this one."""
    status = Path("/proc/self/status")
    if not status.exists():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return next(int(line.split()[1]) * 1024 for line in status.read_text().splitlines() if "VmHWM" in line)


if __name__ == "__main__":
    main(*sys.argv[1:])
