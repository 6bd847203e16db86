"""Contests recover when Redis is emptied, rolled back or down."""

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import RetryLater
from chalicelib.fantasy.contests.tasks import CheckMatch
from tests.fantasy.game import prizes, stat, team
from tests.support.backup import Backup

LEADER = (1, "B", 7)


@pytest.fixture
def redis_server(own_redis):
    return own_redis


def run_the_schedule(game):
    game.service.run_schedules()
    game.score()


def roll_back_over_an_event(game, redis_server):
    game.solo_contest()
    game.play(stat("A", 1))
    redis_server.client.save()
    game.play(stat("B", 7))
    version = game.page().ok["version"]
    assert game.points("B") == 7
    redis_server.kill()
    redis_server.start()
    return version


def test_an_emptied_redis_gives_503_until_it_is_refilled_automatically(game, redis_server, either_size):
    game.solo_contest()
    game.play(stat("B", 7))
    version = game.page().ok["version"]
    redis_server.client.flushall()
    game.service.restart()
    assert game.points("B") == 7
    assert (game.page().status, game.rank("B").status) == (503, 503)
    game.score()
    assert (game.table()[0], game.page().ok["version"]) == (LEADER, version)


def test_the_schedule_repairs_a_rollback_that_no_reader_saw(game, redis_server, either_size):
    version = roll_back_over_an_event(game, redis_server)
    game.service.restart()
    assert len(game.fantasy.repairer.verify("c")) == 2
    game.service.clock.wait(60)
    run_the_schedule(game)
    assert (game.table()[0], game.points("B"), game.page().ok["version"]) == (LEADER, 7, version)
    assert game.service.post("/api/v3/contests/c/verify").ok == {"differences": []}


def test_a_reader_that_detects_a_rollback_stops_all_readers_serving_the_older_version(game, redis_server):
    roll_back_over_an_event(game, redis_server)
    assert game.points("B") == 7
    assert game.page().status == 503
    game.service.restart()
    assert game.page().status == 503
    game.score()
    assert game.table()[0] == LEADER


def test_a_rollback_does_not_undo_a_settlement(game, redis_server):
    game.solo_contest(prizes=prizes(5))
    game.play(stat("B", 7))
    redis_server.client.save()
    assert game.act("finalize").ok
    redis_server.kill()
    redis_server.start()
    game.service.restart()
    run_the_schedule(game)
    assert game.winnings() == {"B": 5}


def test_with_redis_down_events_are_taken_and_a_contest_can_be_settled(game, redis_server):
    game.solo_contest()
    game.contest([team("B", "B")], contest="other", prizes=prizes(5))
    redis_server.kill()
    game.play(stat("B", 7))
    assert (game.points("B"), game.page().status) == (7, 503)
    assert game.act("finalize", "other").ok
    assert game.winnings("other") == {"B": 5}
    redis_server.start()
    run_the_schedule(game)
    assert game.table()[0] == LEADER


def test_an_event_whose_message_is_lost_is_counted_by_the_schedule(game):
    game.solo_contest()
    game.post(stat("B", 7))
    assert game.service.take(Queue.FEED)
    game.service.clock.wait(121)
    run_the_schedule(game)
    assert game.table()[0] == LEADER


def test_the_schedule_replaces_a_lost_page(game, redis_server, in_columns):
    game.solo_contest()
    game.play(stat("B", 7))
    assert redis_server.client.delete(*redis_server.client.keys("*.order}*"))
    assert game.page().status == 503
    run_the_schedule(game)
    assert game.table()[0] == LEADER


@pytest.mark.parametrize("column", ["ids", "order"])
def test_verify_finds_a_damaged_page_and_rebuild_replaces_it(game, redis_server, in_columns, column):
    game.solo_contest()
    game.play(stat("B", 7))
    pages = redis_server.client.keys(f"*.{column}}}*")
    assert pages
    for key in pages:
        redis_server.client.setrange(key, 0, b"\x02")
    assert len(game.fantasy.repairer.verify("c")) == 1
    assert game.service.post("/api/v3/contests/c/rebuild").status == 202
    game.score()
    assert game.fantasy.repairer.verify("c") == []
    assert game.table() == [LEADER, (2, "A", 0), (2, "C", 0)]


def test_checking_a_quiet_match_withdraws_nothing_while_another_is_being_scored(game, in_columns):
    game.match(match="quiet")
    game.solo_contest(matches=["quiet", "m"])
    game.score()
    game.service.clock.wait(600)
    version = game.page().ok["version"]
    game.post(stat("B", 7))
    game.fantasy.feed.drain_inbox("m")  # In the log, and not yet in the standings.
    with pytest.raises(RetryLater):  # It asks for the next check.
        game.fantasy.repairer.check_match(CheckMatch("quiet"))
    assert game.page(version=version).ok["version"] == version
    assert (game.table()[0], game.rank("A").ok["previousRank"]) == (LEADER, 1)


def test_after_a_restore_the_standings_follow_the_tables(game, either_size):
    game.solo_contest()
    game.play(stat("B", 7))
    run_the_schedule(game)
    backup = Backup(game.service)
    for _ in range(3):
        game.play(stat("A", 9))
    run_the_schedule(game)
    backup.restore()
    game.service.restart()

    for _ in range(2):
        game.service.clock.wait(60)
        game.service.run_schedules()
        game.service.drain()

    assert (game.table()[0], game.points("A")) == (LEADER, 0)
    game.play(stat("A", 8))
    assert game.table()[0] == (1, "A", 8)
