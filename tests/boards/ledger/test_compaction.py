"""Wherever compaction has put a player's submissions, they give the same standings and the same trail."""

import random

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.boards.ledger.store import runs
from tests.support import model
from tests.support.calls import counting_calls
from tests.support.faults import Crash, crash, once_after, once_before
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import ledger_items, manifest, objects, pass_hours, stored_bytes

pytestmark = pytest.mark.usefixtures("small_runs")


def play_round(board, number, players=6, each=4):
    scores = [
        {"playerId": f"p{n % players}", "score": n + number, "submissionId": f"{number}-{n}"}
        for n in range(players * each)
    ]
    assert board.batch(scores).ok["accepted"] == len(scores)
    board.service.drain()


def checkpointed_board(service, **settings):
    board = Leaderboard(service, operator="sum", periods=[], **settings)
    play_round(board, 0)
    pass_hours(service, 3)
    assert manifest(board).checkpoint.rows == 6
    return board


@pytest.mark.parametrize(("operator", "partitions"), [("best", 1), ("latest", 4), ("sum", 1)])
def test_any_mix_of_scores_decisions_and_compaction_equals_the_model(service, operator, partitions):
    rng, counted, banned = random.Random(operator), {}, set()
    board = Leaderboard(service, operator=operator, periods=[], logPartitions=partitions)
    for step in range(6):
        scores = [
            {
                "playerId": f"p{rng.randrange(7)}",
                "score": rng.randrange(-5, 50),
                "submissionId": f"{step}-{n}",
            }
            for n in range(15)
        ]
        counted |= {(s["playerId"], s["submissionId"]): (s["score"], (step, n)) for n, s in enumerate(scores)}
        counted = {key: own for key, own in counted.items() if key[0] not in banned or own[1][0] < step}
        board.batch(scores)
        service.drain(Queue.SCORES, mangle=lambda bodies: bodies * 2)
        retracted = rng.choice(sorted(counted))
        assert board.retract(*retracted).status == 200
        del counted[retracted]
        if step == 2:
            banned.add("p3")
            service.put("/api/v1/players/p3/ban")
            service.patch(board.path, {"logPartitions": 5 - partitions})
        pass_hours(service, rng.choice([0.2, 3]))
    pass_hours(service, 3)
    assert manifest(board).checkpoint
    play = [model.Score(p, (score,), when) for (p, _), (score, when) in counted.items() if p not in banned]
    expected = [(row.rank, row.player, row.values[0]) for row in model.ranking(play, operator=operator)]

    assert (board.top(), board.differences()) == (expected, [])
    board.rebuild()
    assert (board.top(), board.differences()) == (expected, [])


def test_a_delivery_costs_the_same_calls_whatever_its_size(service, redis_server):
    board, costs = Leaderboard(service, operator="sum"), []
    for number, players in enumerate((1, 1, 500)):
        board.batch([{"playerId": n, "score": 1, "submissionId": number} for n in range(players)])
        bodies = service.take(Queue.SCORES)
        with counting_calls(service, redis_server) as calls:
            service.deliver(Queue.SCORES, bodies)
        costs.append({name: n for name, n in calls.items() if name[0].isupper() and name != "BatchGetItem"})

    assert costs[1] == costs[2]
    assert len(ledger_items(service)) == 3


def test_scores_too_large_for_one_item_are_split(service):
    board, rng = Leaderboard(service, periods=[]), random.Random(1)
    board.batch([{"playerId": n, "score": n, "metadata": rng.randbytes(480).hex()} for n in range(900)])
    service.deliver(Queue.SCORES, service.take(Queue.SCORES))

    assert len(ledger_items(service, "log.")) > 1
    assert board.differences() == []


def test_in_the_end_only_the_manifest_and_what_it_names_are_left(service):
    board = checkpointed_board(service)
    for number in (1, 2, 3):
        play_round(board, number)
        pass_hours(service, 0.2)
    pass_hours(service, 24)
    pass_hours(service, 24)

    assert [item["sk"]["S"] for item in ledger_items(service)] == ["manifest"]
    assert len(objects(service)) == 1 + sum(run.files for run in manifest(board).stored)
    assert (manifest(board).rows, len(board.trail("p0"))) == (96, 16)
    assert service.get("/api/v1/operations/status").ok["tasks"]["tasks"] == []

    service.delete(board.path)
    service.drain()
    assert (ledger_items(service), objects(service)) == ([], [])


@pytest.mark.parametrize(
    ("store", "method"),
    [
        ("runs", "write_submissions"),
        ("manifests", "change"),
        ("runs", "write_summaries"),
        ("runs", "measured"),
    ],
)
def test_compaction_that_dies_at_any_step_loses_and_repeats_nothing(service, boards, store, method):
    board = checkpointed_board(service)
    play_round(board, 1)
    expected = board.top()
    once_after(getattr(boards.ledger.stores, store), method, crash)
    with pytest.raises(Crash):
        pass_hours(service, 3)
    assert board.differences() == []

    service.outlast_leases()
    pass_hours(service, 3)
    board.rebuild()

    assert (board.top(), len(board.trail("p0")), ledger_items(service, "log.")) == (expected, 8, [])


@pytest.mark.parametrize(("store", "method"), [("manifests", "get"), ("runs", "submissions")])
def test_a_read_that_compaction_overtakes_misses_nothing(service, boards, store, method):
    board = checkpointed_board(service)
    play_round(board, 1)

    def compact_and_sweep():
        for _ in range(2):
            pass_hours(service, 3)

    once_before(getattr(boards.ledger.stores, store), method, compact_and_sweep)

    assert len(board.trail("p0")) == 8


def test_a_rebuild_reads_the_checkpoint_and_not_the_runs_in_it(service):
    board = checkpointed_board(service)
    play_round(board, 1)
    expected = board.top()
    [run] = manifest(board).runs
    service.services.bucket.delete_many(key for key in objects(service) if run.name in key)

    board.rebuild()

    assert board.top() == expected


@pytest.mark.parametrize("ids_each", [4, 300])
@pytest.mark.parametrize("rebuilt", ["never", "before", "after"])
def test_an_id_counts_once_however_old_its_repeat_is(service, set_constant, ids_each, rebuilt):
    set_constant(runs, "ROWS_PER_BLOCK", 100)
    board = Leaderboard(service, operator="sum", periods=[])
    play_round(board, 0, players=1, each=ids_each)
    service.clock.wait(3 * 3600)
    pass_hours(service, 24 * 400)
    expected = board.top()
    if rebuilt == "before":
        board.rebuild()

    board.batch([{"playerId": "p0", "score": 99, "submissionId": f"0-{ids_each - 1}"}])
    service.drain()
    if rebuilt == "after":
        board.rebuild()

    assert manifest(board).checkpoint
    assert (board.top(), board.trail("p0")[-1]) == (expected, (99, "repeat", None))


def test_a_board_that_gets_a_tail_or_loses_it_keeps_its_ids(service):
    board = checkpointed_board(service)
    expected = board.top()
    for number, hot_limit in enumerate((2, None)):
        service.clock.wait(3 * 3600)
        service.patch(board.path, {"hotLimit": hot_limit})
        service.drain()

        board.submit(f"p{number}", 99, submissionId=f"0-{number}")
        service.drain()

        assert board.top() == expected
    pass_hours(service, 1)
    assert ledger_items(service, "seen") == []


def test_a_board_that_gets_a_tail_keeps_no_id_of_an_erased_player(service):
    board = checkpointed_board(service)
    service.delete("/api/v1/players/p0")
    service.patch(board.path, {"hotLimit": 2})
    service.drain()
    assert len(ledger_items(service, "seen")) == 20


def test_an_erased_player_leaves_the_runs_and_the_checkpoint_within_a_day(service):
    board = checkpointed_board(service)
    board.submit("Forgettable", 5, submissionId="old")
    play_round(board, 1)
    pass_hours(service, 3)
    pass_hours(service, 3)
    board.submit("Forgettable", 6, submissionId="new")
    service.drain()
    assert b"Forgettable" in stored_bytes(board)

    service.delete("/api/v1/players/Forgettable")
    assert not service.get("/api/v1/players/Forgettable/erasure").ok["inProgress"]
    pass_hours(service, 24)

    assert b"Forgettable" not in stored_bytes(board)
    assert [item["sk"]["S"] for item in ledger_items(service)] == ["manifest"]
    assert (len(board.top()), board.differences()) == (6, [])


def test_a_player_with_no_entry_is_still_found_for_export_and_erasure(service):
    held, banned = Leaderboard(service, "held", antiCheat={"maxScore": 5}), Leaderboard(service, "banned")
    held.submit("A", 9)
    banned.submit("A", 9)
    service.drain()
    service.put("/api/v1/players/A/ban")
    pass_hours(service, 3)

    exported = service.get("/api/v1/players/A/export").ok["boards"]
    assert [board["board"] for board in exported] == ["banned", "held"]
    service.delete("/api/v1/players/A")
    pass_hours(service, 3)
    assert (manifest(held).runs, manifest(banned).runs) == ([], [])


def test_a_restored_manifest_whose_runs_are_gone_takes_the_later_ones(service):
    board = checkpointed_board(service)
    [backup] = ledger_items(service)
    play_round(board, 1)
    for _ in range(2):
        pass_hours(service, 3)
    service.services.aws.client("dynamodb").put_item(TableName="test-ledger", Item=backup)

    assert service.get(f"{board.path}/players/p0/submissions").status == 503
    service.drain()

    assert (len(board.trail("p0")), board.differences()) == (8, [])


def test_a_segment_whose_write_outlasts_its_flush_gets_another(service, boards):
    board = Leaderboard(service)
    board.play("A1")

    def flush_first():
        service.clock.wait(400)
        service.run_schedules()
        service.drain(Queue.BULK)

    once_before(boards.ledger.stores.segments, "put", flush_first)
    service.drain()
    pass_hours(service, 1)

    assert (ledger_items(service, "log."), manifest(board).rows) == ([], 1)


def test_a_retry_under_other_settings_never_replaces_the_first_copy(service):
    board = Leaderboard(service, periods=["daily", "weekly"])
    board.play("X1")
    for periods in (["daily"], ["daily", "weekly"]):
        board.submit("A", 9, submissionId="a")
        service.drain()
        pass_hours(service, 0.2)
        service.patch(board.path, {"periods": periods})

    service.delete("/api/v1/players/X")  # Each run is then rewritten, which changes their order.
    for _ in range(2):
        pass_hours(service, 3)

    assert (board.top(period="weekly"), board.differences()) == ([(1, "A", 9)], [])
