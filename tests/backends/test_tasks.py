"""The task runner, with handlers of the tests' own."""

import json
import threading

import msgspec
import pytest

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks import runner, store
from chalicelib.backends.tasks.models import RetryLater, RunTask, SendDue, Task
from chalicelib.backends.tasks.runner import QUICK_RETRIES, TaskRunner
from chalicelib.clock import SECOND
from chalicelib.errors import Unavailable
from tests.support.faults import Crash, before_each, crash, once_after, once_before, raising


class Count(Task, frozen=True, tag="count"):
    name: str = "a"
    reached: int = 0


class Long(Task, frozen=True, tag="long"):
    queue = Queue.BULK


class Bench:
    def __init__(self, service):
        self.service, self.tasks, self.clock = service, service.services.tasks, service.clock
        self.ran = []
        self.handler = self.ran.append

    def messages(self, queue=Queue.TASKS):
        return [msgspec.json.decode(body, type=RunTask) for body in self.service.take(queue)]

    def run(self, message):
        TaskRunner(self.tasks, {Count: self.handler, SendDue: self.tasks.send_rest}, self.clock).run(message)

    def drain(self):
        while messages := self.messages():
            for message in messages:
                self.run(message)

    def after(self, seconds):
        """Waits, runs the schedule's step and what it sends, and returns how often the task has run in all."""
        self.clock.wait(seconds)
        self.tasks.send_due()
        self.drain()
        return len(self.ran)

    def stored(self, task=None):
        return self.tasks.store.get((task or Count()).key)


@pytest.fixture
def bench(service):
    return Bench(service)


def test_asking_again_for_a_waiting_task_changes_nothing(bench):
    bench.tasks.run_soon(Count())
    stored = bench.stored()
    for _ in range(3):
        bench.tasks.run_soon(Count())
        bench.tasks.ensure(Count())
        bench.clock.wait(120)
        bench.tasks.send_due()
    assert bench.stored() == stored
    [message] = bench.messages()
    bench.run(message)
    bench.run(message)
    assert (bench.ran, bench.stored()) == ([Count()], None)


def test_a_task_runs_after_each_time_asked_and_not_before(bench):
    bench.tasks.run_later(Count(), 600)
    bench.tasks.run_later(Count(), 100, 300)
    assert [bench.after(seconds) for seconds in (90, 20, 60, 150, 300, 1000)] == [0, 1, 1, 2, 3, 3]


def test_times_that_have_all_passed_take_one_run(bench):
    bench.tasks.run_later(Count(), 10, 20, 30)
    assert (bench.after(60), bench.stored()) == (1, None)


def test_a_task_asked_for_very_often_stays_small_and_still_runs_after_the_last_time(bench):
    bench.tasks.run_later(Count(), *range(100, 200))
    assert len(bench.stored().requests) == 8
    assert [bench.after(150), bench.after(60), bench.stored()] == [1, 2, None]


@pytest.mark.parametrize(("ask", "runs"), [("run_soon", 2), ("ensure", 1)])
def test_a_request_during_a_run(bench, ask, runs):
    once_after(bench, "handler", lambda: getattr(bench.tasks, ask)(Count()))
    bench.tasks.run_soon(Count())
    bench.drain()
    assert (len(bench.ran), bench.stored()) == (runs, None)


def test_a_long_task_goes_on_from_its_cursor_behind_the_others(bench):
    def count_to_three(task):
        for number in range(task.reached + 1, 4):
            bench.ran.append(f"{task.name}{number}")
            bench.clock.wait(40)
            yield Count(task.name, number)

    bench.handler = count_to_three
    bench.tasks.run_soon(Count("a"), Count("b"))
    bench.drain()
    assert bench.ran == ["a1", "a2", "b1", "b2", "a3", "b3"]


def test_a_failure_keeps_the_cursor(bench):
    def fail_at_two(task):
        bench.ran.append(task.reached)
        if not task.reached:
            yield Count(reached=2)
            raise KeyError

    bench.handler = fail_at_two
    bench.tasks.run_soon(Count())
    [message] = bench.messages()
    with pytest.raises(KeyError):
        bench.run(message)
    bench.run(message)
    assert (bench.ran, bench.stored()) == ([0, 2], None)


def test_long_work_has_a_queue_of_its_own(bench):
    bench.tasks.run_soon(Long(), Count())
    assert [[message.kind for message in bench.messages(q)] for q in (Queue.TASKS, Queue.BULK)] == [
        ["count"],
        ["long"],
    ]


@pytest.mark.parametrize(
    ("error", "cause", "runs"),
    [
        (KeyError("a secret"), "KeyError", [1, 1, 2, 2, 2, 2, 3]),
        (Unavailable("Down"), "Down", [1, 2, 3, 4, 5, 6, 7]),
    ],
)
def test_a_failing_task_is_retried_by_sqs_and_then_by_the_schedule(bench, error, cause, runs):
    bench.tasks.run_soon(Count())
    [message] = bench.messages()
    with before_each(bench, "handler", raising(error)) as failing:
        for _ in range(QUICK_RETRIES):
            with pytest.raises(type(error)):
                bench.run(message)
        bench.run(message)  # Acknowledged, so that it never becomes a dead letter.
        first = failing.calls
        assert [(bench.after(61), failing.calls - first)[1] for _ in runs] == runs
        assert (bench.stored().failures, bench.stored().error) == (failing.calls, cause)
    assert (bench.after(15 * 60), bench.stored()) == (1, None)


def test_a_task_that_waits_is_not_failing(bench):
    bench.tasks.run_soon(Count())
    with before_each(bench, "handler", raising(RetryLater())) as waiting:
        bench.drain()
        assert (waiting.calls, bench.after(0), waiting.calls, bench.stored().failures) == (1, 0, 2, 0)
    assert (bench.after(0), bench.stored()) == (1, None)


def test_the_task_of_a_function_that_died_is_sent_again_when_its_lease_ends(bench):
    bench.tasks.run_soon(Count())
    once_before(bench, "handler", crash)
    with pytest.raises(Crash):
        bench.drain()
    bench.clock.set("2026-03-22T00:00:00Z")  # The local stack's jump of the calendar ends no lease.
    assert [bench.after(0), bench.after(61), bench.stored()] == [0, 1, None]


def test_a_run_that_lost_its_lease_does_not_undo_the_next(bench):
    def stall():
        bench.after(121)
        bench.tasks.run_later(Count(), 600)

    bench.tasks.run_soon(Count())
    once_before(bench, "handler", stall)
    bench.drain()
    assert [len(bench.ran), bench.after(601)] == [2, 3]


def test_a_lease_is_renewed_while_a_step_lasts(bench, set_constant):
    set_constant(runner, "LEASE", SECOND // 10)
    renewed, leases = threading.Event(), []

    def wait_for_renewal(_):
        bench.clock.wait(3600)
        once_after(bench.tasks.store, "change", renewed.set)
        leases.append(renewed.wait(30))

    bench.handler = wait_for_renewal
    bench.tasks.run_soon(Count())
    bench.drain()
    assert (leases, bench.stored()) == ([True], None)


def test_a_task_whose_message_was_never_sent_is_sent_by_a_schedule(bench):
    once_before(bench.tasks.queues, "send", raising(Unavailable("SQS is down")))
    bench.tasks.run_soon(Count())
    assert [bench.after(0), bench.after(61)] == [0, 1]


def test_a_lost_message_is_sent_again_although_the_queue_always_has_a_backlog(bench):
    bench.tasks.run_soon(Count())
    [first] = bench.messages()
    bench.tasks.queues.send(Queue.TASKS, [RunTask("another:task", "1")])
    for _ in range(11):
        bench.clock.wait(60)
        bench.tasks.send_due()
    assert [message for message in bench.messages() if message.key == first.key] == [first]


def test_more_due_tasks_than_the_schedule_takes_are_sent_by_tasks(bench, set_constant):
    set_constant(store, "PARTITIONS", 2)
    set_constant(store, "PAGE_SIZE", 3)
    for name in range(20):
        bench.tasks.run_later(Count(str(name)))
    assert bench.tasks.due()[1]
    bench.after(0)
    assert sorted(int(task.name) for task in bench.ran) == list(range(20))


def test_a_task_of_a_later_release_is_kept_and_shown_as_failing(bench, service):
    bench.tasks.run_soon(Count())
    [body] = service.take(Queue.TASKS)
    assert service.deliver(Queue.TASKS, [body]) == [body]
    assert json.loads(bench.stored().task)["type"] == "count"
    assert bench.stored().error == "This release has no handler for a 'count' task"


def test_a_request_does_not_make_a_task_that_waits_with_a_cursor_spin(bench):
    def wait(task):
        bench.ran.append(task)
        assert len(bench.ran) <= 3
        raise RetryLater(cursor=task)

    bench.handler = wait
    bench.tasks.run_soon(Count())
    bench.drain()
    bench.tasks.run_soon(Count())
    bench.drain()
    assert (len(bench.ran), bench.after(60)) == (2, 3)


def test_the_schedules_own_messages_are_not_taken_for_a_backlog(bench):
    bench.tasks.run_soon(*map(Count, "abcdef"))
    assert len(bench.messages()) == 6  # They are lost.
    assert bench.after(61) == 6
