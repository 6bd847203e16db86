import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalicelib.backends.queues import Queue
from chalicelib.boards.ledger.models import PlayerHistory
from chalicelib.boards.ledger.retention import after_expiry
from chalicelib.boards.ledger.store.segments import LogPartition
from chalicelib.boards.ledger.tasks import FlushLog
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, Ranking
from chalicelib.boards.model.sort_key import BATCH_INDEX_BITS, Operator, Order, Ordering, Ties
from chalicelib.boards.model.submission import Submission, Verdict
from chalicelib.players.models import UNKNOWN_PLAYER
from tests.support.faults import once_before
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import board_record, ledger_items, pass_hours, stored_bytes
from tests.support.past import DAY

amounts = st.sampled_from([-(2**63), -2, -1, 0, 1, 2, 2**63 - 1])
scores = st.tuples(
    st.sampled_from("abcdef"),
    st.tuples(amounts, amounts),
    st.none() | st.integers(1, 9),
    st.sampled_from(Verdict),
    st.sampled_from([(GLOBAL_ALLTIME,), (GLOBAL_ALLTIME, Ranking.alltime("EU"))]),
)


@given(st.sampled_from(Operator), st.lists(scores, max_size=9), st.lists(st.integers(1, 11), max_size=3))
def test_expiry_never_changes_a_standing(operator, drawn, cutoffs):
    ordering = Ordering([Order.DESC, Order.ASC], operator, Ties.FIRST)
    history = PlayerHistory("A")
    for at, (name, values, achieved, verdict, rankings) in enumerate(drawn, 1):
        own = {"metadata": str(at), "verdict": verdict, "rankings": rankings}
        history.submissions.append(
            Submission("A", name, values, at << BATCH_INDEX_BITS | at, b"f", achieved, **own)
        )

    def standings():
        return {r: s for r, s in history.standings(ordering, UNKNOWN_PLAYER).items() if s}

    expected = standings()
    for cutoff in sorted(cutoffs):
        history.submissions = after_expiry(history, ordering, UNKNOWN_PLAYER, cutoff)
        assert standings() == expected


def test_old_submissions_leave_the_trail_and_their_ids_are_forgotten(service, small_runs):
    board = Leaderboard(service, operator="sum", periods=["daily"], retentionDays=30)
    for name, score in (("earliest", 1), ("older", 2), ("old", 4), ("retracted", 8)):
        board.submit("A", score, submissionId=name)
    service.drain()
    board.retract("A", "retracted")
    pass_hours(service, 24 * 20)
    board.submit("A", 16, submissionId="recent")
    service.drain()
    service.clock.wait(3 * 3600)
    pass_hours(service, 24 * 11)
    pass_hours(service, 3)

    assert (board.top(), board.trail("A")) == ([(1, "A", 23)], [(16, "counted", None)])
    assert b"earliest" not in stored_bytes(board)
    assert ledger_items(service, "decisions") == []
    assert board.retract("A", "old").status == 404
    assert board.retract("A", "recent").status == 200
    assert board.submit("A", 32, submissionId="old").ok["score"] == 39
    board.submit("A", 64, submissionId="retracted")
    service.drain()
    service.put("/api/v1/players/A/ban")
    service.drain()
    service.delete("/api/v1/players/A/ban")
    board.rebuild()
    assert (board.top(), board.top(**DAY), board.differences()) == ([(1, "A", 103)], [(1, "A", 7)], [])


def test_a_board_with_a_tail_deletes_the_items_of_expired_ids(service):
    board = Leaderboard(service, operator="sum", periods=[], retentionDays=30, hotLimit=5)
    for name in ("old", "recent"):
        board.submit("A", 1, submissionId=name)
        service.drain()
        pass_hours(service, 24 * 20)
    assert (len(ledger_items(service, "seen")), board.top()) == (1, [(1, "A", 2)])


def test_a_repeat_does_not_start_to_count_when_its_first_expires(service):
    board = Leaderboard(service, operator="sum", periods=[])
    board.submit("A", 1, submissionId="x")
    service.drain()
    service.clock.wait(3 * 3600)
    pass_hours(service, 24 * 20)
    board.submit("A", 1, submissionId="x")
    service.drain()
    service.patch(board.path, {"retentionDays": 30})

    for days in (11, 20):
        pass_hours(service, 24 * days)
        board.rebuild()
        assert board.top() == [(1, "A", 1)]
    assert board.trail("A") == []


@pytest.mark.parametrize("flushed", [False, True])
def test_an_expiry_keeps_the_ids_that_were_repeated_since_it_was_planned(service, boards, flushed):
    board = Leaderboard(service, operator="sum", periods=[], retentionDays=30)
    board.submit("A", 10, submissionId="x")
    service.drain()
    service.clock.wait(3 * 3600)
    pass_hours(service, 1)

    def repeat():
        board.submit("A", 10, submissionId="x")
        service.drain(Queue.SCORES)
        if flushed:
            record = board_record(board)
            list(boards.flusher.flush(FlushLog(record.name, record.uid, LogPartition(1, 0))))

    once_before(boards.compactor.merger, "write_file", repeat, lambda _, __, job, ___: job.kind == "expire")
    pass_hours(service, 24 * 31)
    pass_hours(service, 1)

    assert (board.top(), board.differences()) == ([(1, "A", 10)], [])


@pytest.mark.parametrize("setting", [{"retentionDays": 29}, {"logPartitions": 3}])
def test_a_bad_setting_of_the_ledger_is_named(service, setting):
    refused = service.put("/api/v1/boards/game", setting)
    assert (refused.status, refused.error["field"]) == (400, *setting)
