"""Timing, and the table that the suites fill."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Latency:
    """In milliseconds."""

    p50: float
    p99: float

    @classmethod
    def of(cls, samples: list[float]) -> "Latency":
        ordered = sorted(samples)
        return cls(ordered[len(ordered) // 2], ordered[len(ordered) * 99 // 100])

    def __str__(self) -> str:
        return f"p50 {self.p50:.2f} ms, p99 {self.p99:.2f} ms"


def latency(work: Callable[[], object], runs: int, warm_up: int = 20) -> Latency:
    for _ in range(warm_up):
        work()
    return Latency.of([seconds(work) * 1000 for _ in range(runs)])


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Report:
    """Prints Markdown rows as they come, so that a long run shows its progress."""

    HEADER = "| Work | Measured | Target | Met |\n|---|---|---|---|"

    def add(self, work: str, measured: object, target: str = "", met: bool | None = None) -> None:
        verdict = "" if met is None else "yes" if met else "**no**"
        print(f"| {work} | {measured} | {target} | {verdict} |", flush=True)
