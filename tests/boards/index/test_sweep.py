"""Layouts that no board names leave Redis."""

import pytest

from chalicelib.backends import redis
from chalicelib.boards.model.board import Layout
from chalicelib.boards.model.settings import BoardSettings
from tests.support.faults import Crash, crash, once_before
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import board_record

RANKED = [(1, "C", 3), (2, "B", 2), (3, "A", 1)]


def minutes(service, count):
    service.drain()
    service.clock.wait(60 * count)
    service.run_schedules()
    service.drain()


def played(service, name="game", **settings):
    board = Leaderboard(service, name, **settings)
    board.play("A1 B2 C3")
    minutes(service, 1)
    return board


def keys_of(redis_server, layout):
    return list(redis_server.client.scan_iter(f"*{layout.generation}*", count=1000))


def snapshot(redis_server):
    """Returns the rollback. It works on a cluster too."""
    client = redis_server.client
    saved = {key: client.dump(key) for key in client.scan_iter(count=1000) if b":record:" not in key}

    def roll_back():
        client.flushall()
        for key, content in saved.items():
            client.restore(key, 0, content)

    return roll_back


@pytest.mark.parametrize("settings", [{"shards": 3}, {"hotLimit": 1}])
def test_a_rollback_does_not_bring_back_replaced_or_deleted_layouts(
    service, redis_server, set_constant, settings
):
    set_constant(redis, "KEYS_PER_SCAN", 10)
    rebuilt, deleted, kept = (played(service, name, **settings) for name in ("rebuilt", "deleted", "kept"))
    *dropped, in_use = (board_record(board).live for board in (rebuilt, deleted, kept))
    roll_back = snapshot(redis_server)
    rebuilt.rebuild()
    service.delete(deleted.path)
    minutes(service, 30)
    roll_back()
    assert all(keys_of(redis_server, layout) for layout in dropped)

    minutes(service, 1)

    assert [keys_of(redis_server, layout) for layout in dropped] == [[], []]
    assert (rebuilt.top(), kept.top(), board_record(kept).live) == (RANKED, RANKED, in_use)


def test_nor_does_a_rollback_that_the_heartbeat_cannot_see(service, redis_server):
    board = played(service)
    old, roll_back = board_record(board).live, snapshot(redis_server)
    board.rebuild()
    roll_back()

    minutes(service, 21)

    assert (keys_of(redis_server, old), board.top()) == ([], RANKED)


def test_a_crash_after_the_switch_leaves_no_copy(service, redis_server, boards):
    board = played(service)
    old = board_record(board).live
    once_before(boards.catalog, "discard", crash, when=lambda layouts: old in layouts)
    with pytest.raises(Crash):
        board.rebuild()
    assert board_record(board).live != old

    minutes(service, 1)

    assert (keys_of(redis_server, old), board.top()) == ([], RANKED)


def test_a_crash_after_a_rebuild_is_replaced_leaves_no_copy(service, redis_server, boards):
    board = played(service)
    first = boards.rebuilder.start(board_record(board)).building
    once_before(boards.catalog, "discard", crash)
    with pytest.raises(Crash):
        boards.rebuilder.start(board_record(board))

    minutes(service, 1)

    assert (keys_of(redis_server, first), board.top()) == ([], RANKED)


def test_a_layout_that_is_about_to_be_named_is_kept(service, redis_server, boards):
    layout = Layout.new(BoardSettings())
    boards.shards.open("game", layout)

    minutes(service, 1)  # The first heartbeat has nothing to match, so it starts a sweep.

    assert keys_of(redis_server, layout)


def test_redis_is_not_scanned_unless_it_has_lost_data(service):
    board, scans = played(service), []
    with once_before(service.services.redis, "scan", lambda: scans.append(1)):
        board.rebuild()
        minutes(service, 30)
        assert not scans
        service.services.redis.call_primaries("FLUSHALL")
        minutes(service, 1)
    assert scans
