"""The scores queue."""

from typing import Any

from chalicelib.boards.submission import ScoreBatch
from chalicelib.jobs.consuming import BatchReport, consume_together
from chalicelib.wiring.boards import Boards


def fan_out(event: Any) -> BatchReport:
    return consume_together(
        event, ScoreBatch, lambda services, batches: services.area(Boards).fan_out.process(batches)
    )
