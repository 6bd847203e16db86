"""Contests in a full Redis: nothing is lost, the last standings stay readable, and settling counts every event."""

import pytest

from chalicelib.fantasy.standings.sorter import TeamSorter
from tests.fantasy.game import prizes, stat, team
from tests.support.faults import once_after
from tests.support.leaderboard import Leaderboard
from tests.support.memory import age_keys, full, memory_limit

BEFORE = [(1, "A", 1), (2, "B", 0), (2, "C", 0)]


@pytest.fixture
def wait(game, redis_server):
    def wait(times=1, seconds=60):
        for _ in range(times):
            game.service.clock.wait(seconds)
            age_keys(redis_server, seconds)
            game.service.run_schedules()
            game.service.drain()

    return wait


def assert_nothing_fails(game):
    status = game.service.get("/api/v1/operations/status").ok
    assert status["tasks"]["failing"] == 0
    assert {(queue["waiting"], queue["deadLetters"]) for queue in status["queues"]} == {(0, 0)}


def assert_says_full(answer):
    assert (answer.status, "Redis is full" in answer.error["message"]) == (503, True)


def test_events_and_corrections_wait_for_hours_while_reads_go_on(game, redis_server, wait, either_size):
    game.solo_contest()
    game.play(stat("A", 1))
    with full(redis_server):
        game.play(stat("B", 7))
        assert game.points("B") == 7
        assert game.correct(playerId="C", adjustment=3).ok
        wait(4, seconds=2400)
        game.service.restart()
        assert (game.table(), game.rank("A").ok["rank"], game.team("B").status) == (BEFORE, 1, 200)
        assert (game.points("B"), game.points("C")) == (7, 3)
        assert_nothing_fails(game)
    wait()
    assert game.table() == [(1, "B", 7), (2, "C", 3), (3, "A", 1)]
    assert game.service.post("/api/v3/contests/c/verify").ok == {"differences": []}


def test_a_contest_is_entered_and_locked_and_has_standings_once_there_is_room(
    game, redis_server, wait, either_size
):
    with full(redis_server):
        game.solo_contest("AB", lock=False)
        own = game.enter(team("mine", "B", userId="me"), token=game.service.token("me"))
        assert own.ok["accepted"] == 1
        assert game.act("lock").ok["state"] == "live"
        assert game.enter(team("late", "A")).status == 409
        assert_says_full(game.page())
        game.play(stat("B", 7))
        game.finish()
        wait(2, seconds=2400)
        assert_nothing_fails(game)
        assert_says_full(game.rank("B"))
    wait()
    assert game.table() == [(1, "B", 7), (1, "mine", 7), (3, "A", 0)]


def test_finalizing_counts_the_events_that_the_standings_lack(game, redis_server, wait, either_size):
    season = Leaderboard(game.service, "season", operator="sum", decimals=2)
    game.solo_contest(prizes=prizes(5, 2), seasonBoard="season")
    game.play(stat("A", 1))
    with full(redis_server):
        game.play(stat("B", 7))
        game.post(stat("C", 3))
        assert game.table() == BEFORE
        assert game.act("finalize").ok["state"] == "final"
        wait(2, seconds=2400)
        assert (game.table()[0], game.winnings()) == ((1, "B", 7), {"B": 5, "C": 2})
        assert_nothing_fails(game)
    wait()
    assert season.top() == [(1, "user-B", 7), (2, "user-C", 3), (3, "user-A", 1)]


def test_a_reopened_contest_does_not_go_back_to_older_standings(game, redis_server, wait):
    game.solo_contest(prizes=prizes(5))
    game.play(stat("A", 1))
    with full(redis_server):
        game.play(stat("B", 7))
        assert game.act("finalize").ok
        assert game.act("reopen").ok["state"] == "live"
        assert_says_full(game.page())
        assert game.correct(playerId="C", adjustment=9).ok
        assert game.act("finalize").ok
        assert game.winnings() == {"C": 5}


def test_an_erased_users_team_is_not_shown(game, redis_server, wait):
    game.solo_contest()
    game.play(stat("A", 1))
    with full(redis_server):
        assert game.service.delete("/api/v1/players/user-A").status == 200
        game.service.drain()
        assert_says_full(game.page())
    wait()
    assert game.table() == [(1, "B", 0), (1, "C", 0)]


@pytest.mark.parametrize(("owner", "method"), [(TeamSorter, "compute"), (TeamSorter, "write")])
def test_standings_that_do_not_fit_leave_nothing_behind(game, redis_server, wait, in_columns, owner, method):
    """Redis has room for small writes, and fills up whenever the sorted teams are written."""
    game.solo_contest()
    game.play(stat("A", 1))
    nodes = getattr(redis_server, "nodes", [redis_server])

    def sorted_pages():
        return {key for node in nodes for key in node.client.keys("*.order}*")}

    def fill():
        for node in nodes:
            node.client.config_set("maxmemory", 1)

    before = sorted_pages()
    for step in (lambda: game.play(stat("B", 7)), wait):
        with memory_limit(redis_server, 0), once_after(owner, method, fill):
            step()
        assert game.table() == BEFORE
        assert sorted_pages() <= before
    wait()
    assert game.table()[0] == (1, "B", 7)
