from chalicelib.boards.archive.store import sealed
from chalicelib.boards.model.board import ShardState
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME
from chalicelib.boards.tail.models import TailShard
from chalicelib.boards.tail.store.pins import Pins
from tests.support.faults import once_before


def differences(game):
    reply = game.service.post(f"{game.path}/verify", {}).ok
    assert reply["nextCursor"] is None
    return [difference["playerId"] for difference in reply["differences"]]


def close_the_day(service):
    service.move_clock("2026-03-21T00:10:00Z")
    service.move_clock("2026-03-21T00:20:00Z")


def whole_table(service):
    return service.services.aws.client("dynamodb").scan(TableName="test-tail")["Items"]


def test_bans_retractions_and_erasure_reach_the_tail(service, tiered):
    game = tiered()
    game.fill(50)
    game.send({"p45": 9000})
    game.ban("p0", "p40")
    service.drain()
    game.check()

    assert service.delete("/api/v1/players/p40/ban").status == 200
    game.banned.remove("p40")
    assert service.delete(f"{game.path}/players/p45/submissions/51").status == 200
    assert service.delete("/api/v1/players/p48").status in (200, 202)
    game.scores = [score for score in game.scores[:-1] if score.player != "p48"]
    service.drain()
    game.check()
    assert "p48" not in [item["sk"]["S"] for item in game.items()]


def test_cutoffs_and_boundaries_hold_no_id_that_could_outlive_an_erasure(service, tiered, redis_server):
    game = tiered()
    first_in_tail = f"p{game.shard.max_hot}"
    game.fill(game.shard.max_hot + 1)
    service.run_schedules()
    service.drain()
    assert [item["sk"]["S"] for item in game.items()] == [first_in_tail]
    client = redis_server.client
    [state], [histogram] = client.keys("*tail-state*"), client.keys("*tail-histogram*")
    assert first_in_tail.encode() not in client.hget(state, "floor") + client.get(histogram)


def test_verify_reads_the_tail(service, tiered):
    game = tiered()
    game.fill(40)
    lost = game.items()[0]
    key = {"pk": lost["pk"], "sk": lost["sk"]}
    service.services.aws.client("dynamodb").delete_item(TableName="test-tail", Key=key)
    assert differences(game) == [lost["sk"]["S"]]


def test_a_hot_limit_is_set_changed_and_removed_on_a_live_board(service, tiered):
    game = tiered(hotLimit=None, operator="sum")
    game.fill(45)
    for hot_limit in (1, 4, None):
        assert service.patch(game.path, {"hotLimit": hot_limit}).ok["hotLimit"] == hot_limit
        game.send({"p44": 170, "p0": -130})  # Into both layouts.
        service.drain()
        service.run_schedules()
        service.drain()
        assert game.board.live.hot_limit == hot_limit
        game.check()
        assert len(game.items()) == 45 - game.in_redis()
        assert bool(game.items()) == bool(hot_limit)


def test_a_deleted_board_leaves_no_tail_even_if_redis_has_lost_it(service, tiered, redis_server):
    tiered().fill(45)
    assert whole_table(service)
    redis_server.client.flushall()
    assert service.delete("/api/v1/boards/game").status == 200
    service.drain()
    service.clock.wait(300)
    service.run_schedules()
    service.drain()
    assert whole_table(service) == []


def test_closing_archives_and_pays_exactly_and_then_frees_the_tail(
    service, tiered, as_if_huge, redis_server, set_constant
):
    set_constant(sealed, "_ENTRIES_PER_WINDOW", 13)
    reward = {"period": "daily", "ranks": [50, 52], "type": "badge", "value": "deep"}
    game = tiered(periods=["daily"], ties="shared", archiveDepth=None, rewards=[reward])
    game.send({f"p{number}": number // 3 for number in range(69)})
    service.drain()
    rows = game.expected()
    close_the_day(service)

    history = game.get("history", period="daily", periodKey="2026-03-20", limit=100).ok
    assert [(e["rank"], e["playerId"]) for e in history["entries"]] == [(r.rank, r.player) for r in rows]
    for row in rows[48:56]:
        rewards = service.get(f"/api/v1/players/{row.player}/rewards").ok["rewards"]
        assert [reward["rank"] for reward in rewards] == ([52] if row.rank == 52 else [])
    assert not any("daily" in item["pk"]["S"] for item in game.items())
    assert redis_server.client.keys("*tail-*daily*") == []
    game.check()


def test_an_evictor_that_runs_while_a_period_is_freed_leaves_nothing_in_redis(service, tiered, redis_server):
    game = tiered(periods=["daily"])
    game.fill(30)
    [daily] = [r for r in game.boards.shards.rankings(game.board.live) if r != GLOBAL_ALLTIME]
    shard = TailShard.of(game.board, game.board.live, 0, daily.name)
    once_before(game.tail, "delete", lambda: game.tail.evictor.evict(shard))
    close_the_day(service)
    assert redis_server.client.keys("*daily*") == []


def test_a_period_that_is_freed_under_a_slow_writer_does_not_damage_the_board(service, tiered):
    game = tiered(periods=["daily"])
    game.fill(5)
    layout = game.board.live

    def stall():
        close_the_day(service)
        assert game.boards.shards.rankings(layout) == {GLOBAL_ALLTIME}

    once_before(Pins, "end_write", stall)
    assert service.delete(f"{game.path}/players/p4/submissions/5").status == 200
    assert game.boards.shards.states(layout) == {ShardState.READY}
    game.scores.pop()
    game.check()


def test_a_boundary_holds_no_id_when_the_tail_grows_at_its_end(service, tiered, redis_server):
    game = tiered()
    game.fill(game.shard.max_hot + 8)
    for wave in range(1, 4):
        game.send({f"erasable-{wave}-{number}": -10 * wave - number for number in range(4)})
        service.run_schedules()
        service.drain()
    [histogram] = redis_server.client.keys("*tail-histogram*")
    assert len(game.items()) == 20
    assert b"erasable" not in redis_server.client.get(histogram)
