"""Structured logs and CloudWatch metrics. Both are JSON lines on standard output."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from aws_lambda_powertools import Logger

logger = Logger(service="rankline")


def count(name: str, value: int = 1, **dimensions: str) -> None:
    """Add to a metric. Each dimension value is billed, so ids go in `note`, never here."""
    logger.debug("metric", extra={"metric": name, "value": value, **dimensions})


def milliseconds(name: str, value: float, **dimensions: str) -> None:
    logger.debug("metric", extra={"metric": name, "value": value, **dimensions})


def note(**fields: str) -> None:
    """Attach searchable fields, such as a match id, to this invocation's logs and metrics."""
    logger.append_keys(**fields)


@contextmanager
def timed(name: str, operation: str) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        milliseconds(name, (time.perf_counter() - started) * 1000, operation=operation)


@contextmanager
def invocation(request_id: str) -> Iterator[None]:
    """Wraps one request, batch or schedule run."""
    logger.append_keys(request_id=request_id)
    try:
        yield
    finally:
        logger.clear_state()
