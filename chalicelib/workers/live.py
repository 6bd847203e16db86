"""The pushes queue, and what keeps subscriptions and outbound events going."""

from typing import Any

from chalicelib.events.tasks import PublishEvent
from chalicelib.push.models import PushRound
from chalicelib.push.tasks import CheckSockets
from chalicelib.wiring.listeners import Listeners
from chalicelib.wiring.live import Live
from chalicelib.workers.consuming import BatchReport, Handlers, Scheduled, consume_each

_PUSHES: Handlers = {PushRound: lambda services, task: services.area(Live).pushing.run_round(task)}

TASKS: Handlers = {
    CheckSockets: lambda services, task: services.area(Live).upkeep.check(task),
    PublishEvent: lambda services, task: services.area(Listeners).publishing.publish_late(task),
}

SCHEDULED: Scheduled = [lambda services: services.area(Live).upkeep.hand_out()]


def push(event: Any) -> BatchReport:
    return consume_each(event, _PUSHES)
