from itertools import accumulate

from chalicelib.backends.queues import Queue, retry_seconds
from chalicelib.boards.ingest.store import DELIVERY_TIME
from chalicelib.clock import MINUTE, SECOND
from chalicelib.errors import Unavailable
from infra.aws.resources import QUEUES
from tests.fantasy.game import Game, stat
from tests.support.faults import Fault, once_before, raising
from tests.support.leaderboard import Leaderboard

outage = raising(Unavailable("A player is being recomputed; try again"))


def test_an_unavailable_board_fails_only_its_own_messages_and_for_seconds(service, boards):
    stuck, other = Leaderboard(service, "stuck"), Leaderboard(service, "other")
    for board in (stuck, other) * 2:
        board.play("A1")
    bodies, delays = service.take(Queue.SCORES), []
    once_before(boards.writer, "fan_out", outage, when=lambda board, *_: board.name == "stuck")
    service.services.aws.client("sqs").meta.events.register(
        "before-parameter-build.sqs.ChangeMessageVisibilityBatch",
        Fault(
            "a retry's delay",
            lambda params, **_: delays.extend(e["VisibilityTimeout"] for e in params["Entries"]),
        ),
    )

    assert service.deliver(Queue.SCORES, bodies) == [body for body in bodies if '"stuck"' in body]
    assert (delays, stuck.top(period="daily"), other.top(period="daily")) == ([2, 2], [], [(1, "A", 1)])


def test_an_unavailable_match_fails_only_its_own_messages(service):
    game = Game(service)
    for match in ("stuck", "other"):
        game.match(match=match)
    service.drain()
    for match in ("stuck", "other"):
        game.post(stat("A", 2), match=match)
    bodies = service.take(Queue.FEED)
    once_before(game.fantasy.feed, "store", outage, when=lambda match, _: match == "stuck")

    assert service.deliver(Queue.FEED, bodies) == [body for body in bodies if '"stuck"' in body]
    assert game.points("A", match="other") == 2


def test_the_retries_outlast_an_outage_and_end_before_closing_stops_waiting():
    [scores] = [queue for queue in QUEUES if queue.name is Queue.SCORES]
    *_, span = accumulate(retry_seconds(receives) for receives in range(1, scores.max_receives))
    assert 24 * MINUTE < span * SECOND < DELIVERY_TIME
