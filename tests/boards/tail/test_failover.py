import pytest

from chalicelib.boards.tail.store.pins import Pins
from tests.support.faults import once_after, once_before


@pytest.fixture
def redis_server(own_redis):
    return own_redis


@pytest.mark.parametrize("lost", ["the pin", "the load"])
def test_a_write_starts_again_if_a_failover_undoes_what_it_took_from_the_tail(
    service, tiered, redis_server, lost
):
    game = tiered(operator="sum")
    game.fill(60)
    in_tail = game.items()[0]["sk"]["S"]

    def fail_over():
        redis_server.kill()
        redis_server.start()

    if lost == "the pin":
        redis_server.client.save()
    else:
        once_before(service.services.boards.tail.items, "get", redis_server.client.save)
    once_after(Pins, "load", fail_over)

    game.send({in_tail: 1000})

    game.check()
    service.drain()
    game.check()
