"""The scores queue."""

from typing import Any

from chalicelib.boards.ingest.models import ScoreBatch
from chalicelib.wiring.boards import Boards
from chalicelib.workers.consuming import BatchReport, consume_together


def fan_out(event: Any) -> BatchReport:
    return consume_together(
        event, ScoreBatch, lambda services, batches: services.area(Boards).fan_out.process(batches)
    )
