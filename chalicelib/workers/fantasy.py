"""What the feed queue, the task queue and the schedule do for fantasy scoring."""

from collections.abc import Callable
from typing import Any

from chalicelib.backends.queues import Queue
from chalicelib.fantasy.contests.tasks import AdvanceContest, CheckMatch, RebuildContest
from chalicelib.fantasy.matches.changes import ScoreMatch
from chalicelib.wiring.fantasy import Fantasy
from chalicelib.wiring.services import Services
from chalicelib.workers.consuming import BatchReport, Handlers, consume_together


def score_feed(event: Any) -> BatchReport:
    return consume_together(
        event, ScoreMatch, lambda services, messages: services.area(Fantasy).scoring.score(messages)
    )


def _hand_out_checks(services: Services) -> None:
    services.queues.send(Queue.TASKS, services.area(Fantasy).watchlist.tasks_due())


TASKS: Handlers = {
    AdvanceContest: lambda services, task: services.area(Fantasy).workflow.advance(task.contest_id),
    CheckMatch: lambda services, task: services.area(Fantasy).repair.check_match(task.match_id),
    RebuildContest: lambda services, task: services.area(Fantasy).repair.rebuild(task.contest_id),
}
SCHEDULED: list[Callable[[Services], None]] = [_hand_out_checks]
