"""A write to the tail that lands late must change nothing, however late it is."""

from contextlib import suppress

import pytest
from botocore.exceptions import ClientError, ReadTimeoutError

from chalicelib.backends.queues import Queue
from tests.support.faults import instead_of, once_before


def delay_next_write(game):
    """Times out an evictor's write and lets its lease end. Returns a function that delivers the write."""
    client, delayed = game.service.services.aws.client("dynamodb"), []
    call = client._make_api_call

    def time_out(operation, request):
        if operation.endswith(("WriteItem", "WriteItems")) and "test-tail" in str(request):
            delayed.append((operation, request))
            raise ReadTimeoutError(endpoint_url="")
        return call(operation, request)

    def deliver():
        with suppress(ClientError):
            call(*delayed[0])

    game.service.drain(Queue.SCORES)
    with instead_of(client, "_make_api_call", time_out):
        assert not game.tail.evictor.evict(game.shard)
    game.service.clock.wait(121)
    return deliver


def evict(game):
    game.service.drain(Queue.SCORES)
    assert game.tail.evictor.evict(game.shard)


def delete_board(service):
    assert service.delete("/api/v1/boards/game").status == 200
    service.drain()
    service.clock.wait(300)
    service.run_schedules()
    service.drain()


@pytest.fixture
def game(tiered):
    game = tiered(operator="latest")
    game.fill(40)
    return game


def test_a_late_put_does_not_replace_a_newer_one(game):
    game.send({"p35": 1})
    deliver = delay_next_write(game)
    game.send({"p35": 2})
    evict(game)
    deliver()
    game.check()


def test_a_late_put_does_not_bring_back_a_deleted_item(game):
    game.send({"p35": 1})
    deliver = delay_next_write(game)
    game.ban("p35")
    game.service.drain()
    evict(game)
    deliver()
    game.check()


def test_a_late_delete_does_not_remove_a_newer_item(game):
    game.ban("p35")
    game.service.drain(Queue.TASKS)
    deliver = delay_next_write(game)
    assert game.service.delete("/api/v1/players/p35/ban").status == 200
    game.banned.clear()
    game.service.drain()
    evict(game)
    deliver()
    game.check()


def test_a_late_put_leaves_nothing_of_a_deleted_board(service, game):
    game.send({"p35": 1})
    deliver = delay_next_write(game)
    delete_board(service)
    deliver()
    assert game.items() == []


def test_an_evictor_that_stalls_until_its_board_is_deleted_stores_no_entry(service, game):
    game.send({"p35": 1})
    service.drain(Queue.SCORES)
    once_before(game.tail.evictor.receipts, "add", lambda: delete_board(service))
    assert not game.tail.evictor.evict(game.shard)
    assert game.items() == []


def test_a_write_that_dynamodb_cancels_under_load_is_tried_again(service, game):
    client = service.services.aws.client("dynamodb")
    reply = {"Error": {}, "CancellationReasons": [{"Code": "None"}, {"Code": "ThrottlingError"}]}

    def cancel():
        raise client.exceptions.TransactionCanceledException(reply, "TransactWriteItems")

    game.send({"p35": 1})
    once_before(client, "transact_write_items", cancel)
    evict(game)
    assert game.in_redis() == game.shard.max_hot
    game.check()


def test_a_fence_that_is_ahead_of_redis_marks_the_board_incomplete(service, game, redis_server):
    game.send({"p35": 1})
    evict(game)
    [state] = redis_server.client.keys("*tail-state*")
    redis_server.client.hdel(state, "batches")
    game.send({"p35": 2})
    service.drain(Queue.SCORES)
    assert not game.tail.evictor.evict(game.shard)
    assert service.get(f"{game.path}/state").ok["condition"] == "incomplete"
