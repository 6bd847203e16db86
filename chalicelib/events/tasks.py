"""The task that publishes an event which SNS did not take at first."""

from chalicelib.backends.tasks.models import Task
from chalicelib.events.models import OutboundEvent


class PublishEvent(Task, frozen=True, tag="live.publish"):
    event: OutboundEvent
    raised_at: int
