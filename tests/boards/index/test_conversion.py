"""A ledger of format 1 is converted under traffic. tests/compatibility does it on the release's own data."""

import msgspec
import pytest

from chalicelib.boards.index import refresh
from chalicelib.boards.ledger.store import keys
from chalicelib.boards.model.board import Conversion
from chalicelib.boards.tasks import ConvertLedger
from chalicelib.players.models import player_digest, spread
from tests.support.faults import Crash, crash, once_after, once_before
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import board_record, ledger_items, pass_hours, stored_bytes

EXPECTED = [(1, "A", 9), (2, "C", 4), (3, "B", 2)]


@pytest.fixture
def board(service, boards, redis_server, set_constant):
    set_constant(refresh, "ITEMS_PER_STEP", 2)
    board = Leaderboard(service, operator="sum", periods=[])
    board.play("A1 B2 C4 A8 B16")
    service.drain()
    board.retract("B", "s5")
    record, stores = board_record(board), boards.ledger.stores
    for history in boards.ledger.histories(record, "ABC"):
        stores.seen.add(record, history.submissions)
        stores.decisions.delete(record, history.decisions.values())
        digest = player_digest(history.player_id)
        own = {f"s\x1f{s.submission_id}\x1f{s.sequence:016x}": s for s in history.submissions}
        own |= {f"d\x1f{name}": decision for name, decision in history.decisions.items()}
        shared = {"pk": keys.pk_of(record, spread(digest, keys.PARTITIONS)), "player": digest.hex()}
        for sk, content in own.items():
            doc = msgspec.json.encode(content).decode()
            stores.table.put({**shared, "sk": f"{history.player_id}\x1f{sk}", "doc": doc})
    stores.table.delete_partition(keys.pk_of(record, "log.1.0"))
    assert redis_server.client.delete(*redis_server.client.keys("*:ids"))
    boards.catalog.change(record, lambda _: {"conversion": Conversion.PENDING})
    service.clock.wait(3 * 3600)
    return board


def convert(board):
    record = board_record(board)
    board.service.services.tasks.run_soon(ConvertLedger(record.name, record.uid, final=True))
    board.service.drain()


def repeat_an_old_id(board):
    board.submit("A", 99, submissionId="s1")
    board.service.drain()


@pytest.mark.parametrize("step", ["segments.put", "format1.delete", "unranked.add"])
def test_a_conversion_that_dies_leaves_a_whole_board_and_is_finished_later(service, boards, board, step):
    generation, (store, method) = board_record(board).live.generation, step.split(".")
    once_after(getattr(boards.ledger.stores, store), method, crash)
    with pytest.raises(Crash):
        convert(board)
    repeat_an_old_id(board)
    assert (board.top(), board.differences(), len(board.trail("B"))) == (EXPECTED, [], 2)

    service.outlast_leases()
    pass_hours(service, 1)
    board.submit("C", 99, submissionId="s3")
    service.drain()

    assert (board.top(), board.differences(), board.trail("B")[1][1]) == (EXPECTED, [], "retracted")
    assert [item for item in ledger_items(service) if item["pk"]["S"].split("\x1f")[2].isdigit()] == []
    assert (board_record(board).conversion, board_record(board).live.generation) == (
        Conversion.DONE,
        generation,
    )


def test_a_score_that_lands_while_its_player_is_converted_counts_once(service, boards, board):
    def land():
        board.play("B100")
        service.drain()

    once_before(boards.recomputer, "store", land)
    convert(board)

    assert (board.top()[0], board.differences()) == ((1, "B", 102), [])


def test_a_board_that_redis_loses_before_its_conversion_is_rebuilt(service, redis_server, board):
    redis_server.client.flushall()
    service.run_schedules()
    service.drain()
    repeat_an_old_id(board)

    assert (board.top(), board.differences()) == (EXPECTED, [])


def test_an_erasure_before_the_conversion_removes_the_old_items(service, board):
    assert b"s5" in stored_bytes(board)
    service.delete("/api/v1/players/B")
    pass_hours(service, 24)
    convert(board)
    pass_hours(service, 24)

    assert (board.top(), ledger_items(service, "decisions")) == (EXPECTED[:2], [])
    assert b"s5" not in stored_bytes(board)
