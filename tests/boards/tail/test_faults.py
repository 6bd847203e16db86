import pytest

from chalicelib.backends.queues import Queue
from chalicelib.boards.tail import service as tail_service
from chalicelib.boards.tail.store.pins import Pins
from chalicelib.errors import Unavailable
from tests.support.faults import Crash, crash, once_after, once_before, raising


def evict_and_check(game):
    game.service.run_schedules()
    game.service.drain()
    game.check()
    assert game.in_redis() + len(game.items()) == len(game.expected())
    assert game.shard.min_hot <= game.in_redis() <= game.shard.max_hot


def reshuffled_board(tiered):
    """The top has fallen and some of the tail has risen, and no evictor has run yet."""
    game = tiered(operator="sum")
    game.fill(60)
    game.send({f"p{number}": -555 for number in range(20)} | {"p50": 900, "p55": 1, "new": 15})
    game.service.drain(Queue.SCORES)
    return game


def run_evictor(game):
    """Runs the queued eviction task. This also works from inside a request."""
    before = game.items()
    game.service.drain(Queue.TASKS, Queue.BULK)
    assert game.items() != before


def condition(game):
    return game.service.get(f"{game.path}/state").ok["condition"]


@pytest.mark.parametrize(
    ("store", "step"),
    [("store", "begin_batch"), ("items", "write"), ("store", "commit"), ("store", "refill")],
)
def test_an_evictor_may_die_after_any_step(service, tiered, store, step):
    game = reshuffled_board(tiered)
    once_after(getattr(game.tail.evictor, store), step, crash)
    with pytest.raises(Crash):
        game.tail.evictor.evict(game.shard)
    game.check()
    # One player of its batch goes back to the standing that the histogram counts.
    game.send({"p55": -1, "p3": 2, "p21": 1})
    game.ban("p4")
    service.drain()
    game.check()
    service.clock.wait(121)
    evict_and_check(game)


def test_a_player_who_scores_while_being_evicted_keeps_the_score(service, tiered):
    game = reshuffled_board(tiered)
    once_before(game.tail.evictor.store, "commit", lambda: game.send({"p1": 7, "new": 2000}))
    assert game.tail.evictor.evict(game.shard)
    game.check()
    evict_and_check(game)


def test_an_evictor_skips_a_player_who_is_being_written(service, tiered):
    game = reshuffled_board(tiered)
    once_after(Pins, "load", lambda: run_evictor(game))
    game.send({"p1": 7, "p58": 3})  # The first is cached and due to leave.
    game.check()
    evict_and_check(game)


def test_a_standing_read_from_the_tail_never_undoes_a_later_ban(service, tiered):
    game = tiered()
    game.fill(60)

    def ban_and_evict():
        game.ban("p50")
        service.drain()

    once_after(game.tail.items, "get", ban_and_evict)
    game.send({"p50": 101})
    game.check()
    evict_and_check(game)


def test_an_evictor_that_outlives_its_lease_writes_nothing(service, tiered):
    game = reshuffled_board(tiered)

    def take_over():
        assert not game.tail.evictor.evict(game.shard)
        service.clock.wait(121)
        game.send({"p1": 7})
        assert game.tail.evictor.evict(game.shard)

    once_before(game.tail.items, "write", take_over)
    assert not game.tail.evictor.evict(game.shard)
    evict_and_check(game)


def test_a_writer_that_dies_holds_its_players_only_for_a_while(service, tiered):
    game = tiered(operator="sum")
    game.fill(60)
    game.send({"p40": 1, "p41": 1})
    [message] = service.take(Queue.SCORES)
    once_after(Pins, "load", crash)
    with pytest.raises(Crash):
        service.deliver(Queue.SCORES, [message])
    assert service.deliver(Queue.SCORES, [message]) == []
    game.check()
    service.clock.wait(17 * 60)
    evict_and_check(game)


def test_a_score_is_taken_while_the_tail_cannot_be_read(service, tiered):
    game = tiered()
    game.fill(60)
    once_before(game.tail.items, "get", raising(Unavailable("DynamoDB is throttling")))
    game.send({"p50": 999})
    evict_and_check(game)


@pytest.mark.parametrize(("read", "offset"), [("stripes_from", 14), ("between", 24)])
def test_a_page_is_whole_though_an_evictor_runs_in_the_middle_of_it(tiered, read, offset):
    game = reshuffled_board(tiered)
    ran = []
    once_after(game.tail.items, read, lambda: ran.append(run_evictor(game)))
    entries = game.get(f"around/{game.expected()[offset].player}", count=5).ok["entries"]
    game.check_entries(entries, game.expected()[offset - 5 : offset + 6])
    assert ran


def test_a_player_is_found_though_a_refill_takes_them_from_the_tail_meanwhile(tiered):
    game = reshuffled_board(tiered)
    once_before(game.tail.items, "get", lambda: run_evictor(game))
    assert game.rank("p30").ok["score"] == 300


def test_a_redis_that_has_lost_a_batch_is_rebuilt(service, tiered, redis_server):
    game = reshuffled_board(tiered)
    client, layout = redis_server.client, game.board.live
    earlier = {key: client.dump(key) for key in client.keys(f"*{layout.generation}*")}
    assert game.tail.evictor.evict(game.shard)
    assert client.delete(*client.keys(f"*{layout.generation}*"))
    for key, value in earlier.items():
        client.restore(key, 0, value)
    service.run_schedules()
    assert condition(game) == "incomplete"
    service.drain()
    evict_and_check(game)


def test_a_write_whose_pin_was_lost_marks_the_board_incomplete(tiered, redis_server):
    game = tiered(operator="sum")
    game.fill(40)
    client = redis_server.client

    def lose_pins():
        pins = client.keys("*tail-pins*")
        assert pins
        client.delete(*pins)

    once_after(Pins, "load", lose_pins)
    game.send({"newcomer": 1})
    assert condition(game) == "incomplete"


def test_a_recount_that_finds_an_item_missing_marks_the_board_incomplete(service, tiered):
    game = tiered()
    game.fill(60)
    [lost] = [item for item in game.items() if item["sk"]["S"] == "p50"]
    key = {"pk": lost["pk"], "sk": lost["sk"]}
    service.services.aws.client("dynamodb").delete_item(TableName="test-tail", Key=key)
    game.send({f"q{number}": 100 for number in range(20)})
    service.drain()
    assert condition(game) == "incomplete"


def test_a_fan_out_helps_when_evictors_have_fallen_behind(service, tiered, set_constant):
    set_constant(tail_service, "MAX_BACKLOG", 30)
    game = tiered()
    for wave in range(3):
        game.send({f"p{wave}-{number}": number for number in range(40)})
        service.drain(Queue.SCORES)
    game.check()
    assert game.in_redis() <= game.shard.max_hot + 40


def test_an_evictor_makes_room_in_a_full_redis(tiered, redis_server):
    game, client = reshuffled_board(tiered), redis_server.client
    client.config_set("maxmemory", 1)
    try:
        assert game.tail.evictor.evict(game.shard)
    finally:
        client.config_set("maxmemory", 0)
    assert game.in_redis() == game.shard.max_hot
    game.check()
