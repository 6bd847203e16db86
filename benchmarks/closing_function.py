"""The tasks function in a process of its own, so that its memory is its own.

Its clock is at the instant given as its argument. It closes the board named after that, running each task that
it would queue, and prints its seconds, the seconds of those spent in DynamoDB calls, and its peak memory.
"""

import json
import resource
import sys
import time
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
    queued: list[bytes] = []
    services.queues.send_bodies = lambda queue, bodies, delay=0: queued.extend(
        bodies * (queue is Queue.TASKS)
    )
    call, in_dynamodb = Table._call, []

    def timed_call(*arguments: Any, **options: Any) -> Any:
        began = time.perf_counter()
        try:
            return call(*arguments, **options)
        finally:
            in_dynamodb.append(time.perf_counter() - began)

    services.queues.send(Queue.TASKS, [CloseBoard(name, services.boards.catalog.cached(name).uid)])
    Table._call = timed_call
    started = time.perf_counter()
    while queued:
        record = {"messageId": "1", "body": queued.pop(0).decode(), "receiptHandle": "-"}
        report = app.run_tasks({"Records": [record]}, SimpleNamespace(aws_request_id="benchmark"))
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
