"""The task that publishes an event which SNS did not take at first."""

from chalicelib.backends.queues import Message
from chalicelib.events.models import OutboundEvent


class PublishEvent(Message, frozen=True, tag="live.publish"):
    event: OutboundEvent
    raised_at: int
