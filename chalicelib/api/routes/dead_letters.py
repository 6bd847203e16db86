"""Reading a queue's dead letters, and sending them back to it."""

from datetime import datetime
from typing import Annotated

import msgspec

from chalicelib.api import wire
from chalicelib.api.routing import Access, Call, Resource
from chalicelib.backends.dead_letters import DeadLetters
from chalicelib.backends.queues import Queue
from chalicelib.clock import to_datetime
from chalicelib.errors import NotFound, quoted

resource = Resource("Operations")

SHOWN_CHARACTERS = 2000


class DeadLetterResult(wire.Result):
    message_id: str
    sent_at: datetime
    body: str
    truncated: bool


class DeadLetterList(wire.Result):
    dead_letters: list[DeadLetterResult]


class RedriveBody(wire.Body):
    limit: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 1000


class RedriveResult(wire.Result):
    queue: Queue
    moved: int


@resource.route("GET", "/api/v1/operations/queues/{queue}/dead-letters", Access.ADMIN)
def sample_dead_letters(call: Call, queue: str) -> DeadLetterList:
    """Look at up to ten of a queue's dead letters, leaving them in place."""
    results = [
        DeadLetterResult(
            letter.message_id,
            to_datetime(letter.sent_at),
            letter.body[:SHOWN_CHARACTERS],
            truncated=len(letter.body) > SHOWN_CHARACTERS,
        )
        for letter in _dead_letters(call).sample(_queue(queue))
    ]
    return DeadLetterList(results)


@resource.route("POST", "/api/v1/operations/queues/{queue}/redrive", Access.ADMIN)
def redrive(call: Call, queue: str, body: RedriveBody) -> RedriveResult:
    """Return dead letters to their queue, for up to ten seconds. Repeat while `moved` is not 0."""
    known = _queue(queue)
    return RedriveResult(known, _dead_letters(call).redrive(known, body.limit))


def _dead_letters(call: Call) -> DeadLetters:
    return DeadLetters(call.services.aws, call.services.queues)


def _queue(name: str) -> Queue:
    try:
        return Queue(name.lower())
    except ValueError:
        message = f"There is no queue {quoted(name)}. There are: {', '.join(Queue)}"
        raise NotFound(message, field="queue") from None
