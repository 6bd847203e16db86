"""The tasks queue: long work, in pieces that fit a function."""

from typing import Any

from chalicelib.workers import closing, fantasy, friends, live, moderation, repair, tail
from chalicelib.workers.consuming import BatchReport, consume_each

_HANDLERS = {
    **repair.TASKS,
    **closing.TASKS,
    **friends.TASKS,
    **moderation.TASKS,
    **fantasy.TASKS,
    **live.TASKS,
    **tail.TASKS,
}


def run_tasks(event: Any) -> BatchReport:
    return consume_each(event, _HANDLERS)
