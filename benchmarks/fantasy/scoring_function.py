"""Runs the scoring function in a separate process, to measure its cold start and its memory.

Reads a JSON list of invocations, each a list of message bodies. For each, it prints the seconds until the
standings were readable, the seconds until the handler returned, and the seconds spent waiting on AWS.
"""

import json
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any


def main() -> None:
    invocations = json.load(sys.stdin)
    started = time.perf_counter()  # The first invocation pays for the imports.
    import app
    from chalicelib.backends.dynamodb import Table
    from chalicelib.wiring.services import current_services

    published: list[float] = []
    aws_seconds: list[float] = []
    current_services().fantasy.listeners.insert(0, lambda _: published.append(time.perf_counter()))
    call = Table._call

    def timed_call(*arguments: Any, **options: Any) -> Any:
        began = time.perf_counter()
        try:
            return call(*arguments, **options)
        finally:
            aws_seconds.append(time.perf_counter() - began)

    Table._call = timed_call
    context = SimpleNamespace(aws_request_id="benchmark", get_remaining_time_in_millis=lambda: 900_000)
    timings = []
    for bodies in invocations:
        records = [{"messageId": str(i), "body": body, "receiptHandle": "-"} for i, body in enumerate(bodies)]
        report = app.score_feed({"Records": records}, context)
        ended = time.perf_counter()
        assert not report["batchItemFailures"], report
        timings.append([published[-1] - started if published else None, ended - started, sum(aws_seconds)])
        published.clear()
        aws_seconds.clear()
        started = time.perf_counter()
    print(json.dumps({"timings": timings, "peakBytes": _peak_bytes()}))


def _peak_bytes() -> int | None:
    """`getrusage` would report the peak of the process that started this one."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM")), None)


if __name__ == "__main__":
    main()
