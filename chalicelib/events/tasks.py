"""The task that publishes an event after an SNS outage."""

from chalicelib.backends.tasks.models import Task
from chalicelib.events.models import OutboundEvent


class PublishEvent(Task, frozen=True, tag="live.publish"):
    event: OutboundEvent
    raised_at: int
