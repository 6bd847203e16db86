"""Read latency and memory as a ranking grows. `BENCH_ENTRIES` sets the largest size; 50,000,000 needs 10 GB."""

import os
import sys
from pathlib import Path

from benchmarks.report import Latency, Report
from benchmarks.stage import stage
from benchmarks.suites.handlers import read_latencies

LARGEST = int(os.environ.get("BENCH_ENTRIES", 10_000_000))
SIZES = sorted({size for size in (100_000, 1_000_000, 10_000_000, LARGEST) if size <= LARGEST})
PLOT = Path("build/growth.png")


def run(report: Report) -> None:
    bytes_each: dict[int, float] = {}
    latencies: dict[str, dict[int, Latency]] = {}
    with stage(top_cache_seconds=0) as on:
        for size in SIZES:
            before = on.redis_bytes()
            on.fill(on.board(f"of-{size}"), range(size))
            bytes_each[size] = (on.redis_bytes() - before) / size
            print(f"Filled {size:,} entries", file=sys.stderr, flush=True)
        for size in SIZES:  # Side by side in one Redis, so that all are measured in the same conditions.
            for work, measured, _ in read_latencies(on, f"of-{size}", size):
                latencies.setdefault(work, {})[size] = measured

    for work, by_size in latencies.items():
        for size, measured in by_size.items():
            growth = measured.p50 / by_size[SIZES[0]].p50
            judged = (
                ("p50 under 2×, p99 under 5 ms", growth < 2 and measured.p99 < 5) if size > SIZES[0] else ()
            )
            report.add(f"{work}, {size:,} entries", f"{measured} ({growth:.2f}×)", *judged)
    for size, each in bytes_each.items():
        report.add(f"Memory, one ranking of {size:,}", f"{each:.0f} B an entry", "at most 150 B", each <= 150)
    _plot(latencies, bytes_each)


def _plot(latencies: dict[str, dict[int, Latency]], bytes_each: dict[int, float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.6), layout="constrained")
    time, memory = figure.subplots(1, 2)
    for work, by_size in latencies.items():
        [line] = time.plot(SIZES, [measured.p50 for measured in by_size.values()], marker="o", label=work)
        time.plot(
            SIZES, [measured.p99 for measured in by_size.values()], linestyle=":", color=line.get_color()
        )
    time.set(title="Handler latency: p50, and p99 dotted", ylabel="ms", ylim=(0, None))
    time.legend(frameon=False, ncols=3, loc="lower center")
    memory.plot(SIZES, [size * each / 1e6 for size, each in bytes_each.items()], marker="o")
    for size, each in bytes_each.items():
        memory.annotate(
            f"{each:.0f} B each", (size, size * each / 1e6), (0, 8), textcoords="offset points", ha="center"
        )
    memory.set(title="Redis memory of one ranking", ylabel="MB", yscale="log")
    memory.margins(0.12)
    for axes in (time, memory):
        axes.set(xscale="log", xlabel="Entries")
        axes.spines[["top", "right"]].set_visible(False)
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=100)
