"""Closing is stopped before each of its writes in turn, and overtaken by another function at each of its steps."""

from datetime import date, timedelta
from functools import partial
from itertools import count

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks import store as task_store
from chalicelib.boards.archive import winners as winner_selection
from chalicelib.boards.archive.models import PeriodClosed, RewardsGranted
from chalicelib.boards.index.store import receipts
from chalicelib.boards.index.store.shards import Shards
from tests.support.faults import Crash, before_each, crash, once_after
from tests.support.leaderboard import Leaderboard
from tests.support.past import DAY, NEXT_MORNING, data_items, kind_of, reward_rule, rewards_of, winners

WRITES = ("dynamodb.PutItem", "dynamodb.BatchWriteItem", "sqs.SendMessageBatch")


class Tripwire:
    """Runs an action just before the n-th write to DynamoDB, SQS or Redis."""

    def __init__(self, service, writes=WRITES):
        self._left, self.tripped = None, False
        self.never_tripped_at = {*writes, "Redis"}
        for write in writes:
            client = service.services.aws.client(write.partition(".")[0])
            client.meta.events.register(f"before-parameter-build.{write}", partial(self._step, write))
        before_each(Shards, "free", partial(self._step, "Redis"))

    def set(self, writes, action):
        self._left, self._action, self.tripped = writes, action, False

    def clear(self):
        self._left = None

    def _step(self, write, **_):
        if self._left == 0:
            self._left, self.tripped = None, True
            self.never_tripped_at.discard(write)
            self._action()
        elif self._left:
            self._left -= 1


def closing_tasks(service):
    return [body for body in service.take(Queue.TASKS) if kind_of(body).startswith("close-")]


def send_due_tasks(service, moment):
    service.outlast_leases()
    service.clock.set(moment)
    service.services.tasks.send_due()


def run_closing(service):
    while tasks := closing_tasks(service):
        for task in tasks:
            assert service.deliver(Queue.TASKS, [task]) == []


@pytest.mark.parametrize("fault", ["killed", "overtaken"])
def test_closing_interrupted_at_any_step_leaves_one_archive_and_one_set_of_rewards(
    service, boards, redis_server, events, small_pieces, set_constant, fault
):
    # moto reads its whole table for every query, and each check of Redis or of due tasks queries every partition.
    set_constant(receipts, "_PARTITIONS", 1)
    set_constant(task_store, "PARTITIONS", 1)
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 3])])
    # Only putting a record can decide a race. Every other write uses a new name, or can be repeated.
    tripwire = Tripwire(service, WRITES if fault == "killed" else ["dynamodb.PutItem"])
    for step in count():
        day = date(2026, 3, 20) + timedelta(days=step)
        ranking, morning = {"period": "daily", "periodKey": str(day)}, f"{day + timedelta(days=1)}T06"
        board.batch([{"playerId": player, "score": score} for score, player in enumerate("ABCD")])
        service.drain(Queue.SCORES)

        def close_again(morning=morning):
            send_due_tasks(service, f"{morning}:05:00Z")
            run_closing(service)

        send_due_tasks(service, f"{morning}:00:00Z")
        tripwire.set(step, crash if fault == "killed" else close_again)
        try:
            run_closing(service)
        except Crash:
            service.take(Queue.TASKS)  # The queued messages are lost too.
            close_again()
        tripwire.clear()
        # Otherwise sweeps and receipts pile up, and every later day reads them all.
        service.drain(Queue.BULK)
        boards.receipts.delete(boards.receipts.pending())

        assert board.top(**ranking) == [(1, "D", 3), (2, "C", 2), (3, "B", 1), (4, "A", 0)], step
        assert winners(board, **ranking) == [(1, "D"), (2, "C"), (3, "B")], step
        assert redis_server.client.keys(f"*{day}*") == [], step
        if not tripwire.tripped:
            break
    assert tripwire.never_tripped_at == set()
    days = step + 1
    assert days > (20 if fault == "killed" else 10)
    assert len(data_items(service, "archives#")) == days
    assert [len(rewards_of(service, player)) for player in "ABCD"] == [0, days, days, days]
    assert len({event.event_id for event in events if isinstance(event, PeriodClosed)}) == days
    granted = {r.reward_id for event in events if isinstance(event, RewardsGranted) for r in event.rewards}
    assert len(granted) == 3 * days


def test_what_an_interrupted_function_wrote_is_swept_away(service):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    board.play("A1 B2")
    service.drain()
    send_due_tasks(service, NEXT_MORNING)
    once_after(service.services.boards.archives.blobs, "put_many", crash)
    with pytest.raises(Crash):
        run_closing(service)
    assert data_items(service, "blob#")
    service.outlast_leases()
    service.move_clock("2026-03-21T06:05:00Z")
    service.move_clock("2026-03-21T07:00:00Z")
    assert len(data_items(service, "blob#")) == 3  # A manifest, a chunk and a bucket.
    assert board.top(**DAY) == [(1, "B", 2), (2, "A", 1)]


def seal(service):
    """Returns the tasks that would close the sealed rankings."""
    service.drain()
    send_due_tasks(service, NEXT_MORNING)
    service.deliver(Queue.TASKS, closing_tasks(service))
    tasks = closing_tasks(service)
    assert tasks
    return tasks


def test_winners_are_checked_against_the_ledger_also_over_several_steps(service, set_constant):
    set_constant(winner_selection, "STEP_TIME", 0)
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 2])])
    board.play("A90 B80 B5 C70 D60 E50")
    tasks = seal(service)
    assert service.put("/api/v1/players/A/ban").status == 200
    assert service.delete(f"{board.path}/players/B/submissions/s2").status == 200
    assert board.top(**DAY)[0] == (1, "A", 90)
    service.deliver(Queue.TASKS, tasks)
    service.drain()
    assert winners(board) == [(1, "C"), (2, "D")]
    assert board.top(**DAY) == [(1, "C", 70), (2, "D", 60), (3, "E", 50), (4, "B", 5)]


def test_losing_redis_between_the_pieces_of_an_archive_starts_it_again(service, redis_server, small_pieces):
    board = Leaderboard(service, periods=["daily"])
    board.batch([{"playerId": f"p{n}", "score": n} for n in range(30)])
    service.deliver(Queue.TASKS, seal(service))
    first, *others = closing_tasks(service)
    service.deliver(Queue.TASKS, [first])
    redis_server.client.flushall()
    assert service.deliver(Queue.TASKS, others) == []
    service.outlast_leases()
    service.move_clock("2026-03-21T06:05:00Z")
    assert board.get("history", **DAY).ok["archived"] == 30
    assert [score for _, _, score in board.top(**DAY)] == list(range(29, -1, -1))


def test_granting_again_does_not_undo_a_claim(service, events):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    board.play("A1")
    listeners = service.services.boards.closing_listeners
    listeners.append(lambda event: crash())
    with pytest.raises(Crash):
        service.deliver(Queue.TASKS, seal(service))
    listeners.pop()
    [reward] = rewards_of(service, "A")
    assert service.post(f"/api/v1/players/A/rewards/{reward['rewardId']}/claim").status == 200
    service.outlast_leases()
    service.move_clock("2026-03-21T06:05:00Z")
    assert [isinstance(event, RewardsGranted) for event in events] == [True, True, False]
    assert [reward["claimed"] for reward in rewards_of(service, "A")] == [True]


def test_a_winner_banned_once_the_list_is_fixed_can_claim_when_the_ban_is_lifted(service, small_pieces):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 3])])
    board.play("A30 B20 C10")
    tasks, listeners = seal(service), service.services.boards.closing_listeners
    listeners.append(lambda event: crash())
    with pytest.raises(Crash):  # Between the first page of winners and C's.
        service.deliver(Queue.TASKS, tasks)
    listeners.pop()
    assert service.put("/api/v1/players/C/ban").status == 200
    service.outlast_leases()
    service.move_clock("2026-03-21T06:05:00Z")
    [reward] = rewards_of(service, "C")
    claim = f"/api/v1/players/C/rewards/{reward['rewardId']}/claim"
    assert service.post(claim).status == 403
    assert service.delete("/api/v1/players/C/ban").status == 200
    assert service.post(claim).status == 200


def test_a_ban_during_closing_reaches_the_archive_without_waiting_for_the_schedule(service):
    board = Leaderboard(service, periods=["daily"])
    board.play("A99 B5")
    tasks = seal(service)
    assert service.put("/api/v1/players/A/ban").status == 200
    ban_tasks = service.take(Queue.TASKS)
    assert ban_tasks
    assert service.deliver(Queue.TASKS, [*ban_tasks, *tasks]) == []
    service.drain()
    assert board.top(**DAY) == [(1, "B", 5)]
