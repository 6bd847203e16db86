"""A chaos run: traffic with faults and a midnight, and then time without faults for the service to recover."""

import ctypes
import pickle
import random
import time
from itertools import count

from chalicelib.backends.queues import Queue
from tests.chaos import clients, functions
from tests.chaos.checks import REWARDS, TIES, TODAY, YESTERDAY, Checker
from tests.chaos.environment import shared

CLIENTS = 3
WORKERS = (
    Queue.SCORES,
    Queue.SCORES,
    Queue.FEED,
    Queue.FEED,
    Queue.TASKS,
    Queue.TASKS,
    Queue.BULK,
    Queue.PUSHES,
)
TIMEOUT_SECONDS = 900
RECOVERY_ROUNDS = 6


class ChaosRun:
    def __init__(self, env, seed, submissions, *, deduplicate=True, settings=None):
        self.env = env
        self._service = env.service
        self._rng = random.Random(seed)
        self._seeds = (f"{seed}-{number}" for number in count())
        self._each = -(-submissions // CLIENTS)
        self._deduplicate = deduplicate
        self._settings = settings or {}
        self._allowance = shared(ctypes.c_double)
        self._progress = [shared(ctypes.c_int64) for _ in range(CLIENTS)]
        self._functions = {}
        self._clients = []

    def run(self, redis_faults):
        """Causes each of the Redis faults once, during traffic. Returns the checker, with its results."""
        self._set_up()
        self.env.faults_on.value = True
        steps = [*redis_faults]
        self._rng.shuffle(steps)
        steps.insert(len(steps) // 2, ChaosRun._cross_midnight)
        for number, step in enumerate(steps, 1):
            # Redis is left alone towards the end, so that no last rebuild can hide a fault of the fan-out.
            share = 0.8 * number / len(steps)
            self._allowance.value = share
            self.until(lambda share=share: self._share_sent() >= share - 0.3 / len(steps))
            step(self)
        self.until(self._is_whole)
        self._allowance.value = 1
        self.until(lambda: not any(client.is_alive() for client in self._clients))
        self.until(lambda: self._service.services.queues.depth(Queue.SCORES).waiting == 0)
        self._recover()
        return self._check()

    def wait(self, seconds):
        deadline = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > deadline)

    def allow_more(self, share=0.02):
        self._allowance.value = min(0.9, self._allowance.value + share)

    def kill_redis(self):
        """Its data is safe on disk, but it is gone for a while."""
        self.env.redis.client.save()
        self._restart_redis("Redis killed")

    def empty_redis(self):
        self.until(self.env.redis.client.dbsize)
        self.env.redis.client.flushall()
        self.env.count_fault("Redis emptied")

    def roll_redis_back(self):
        """Starts from complete boards, so that only the lost writes can reveal the rollback."""
        self.until(self._is_whole)
        self.env.redis.client.save()
        self.allow_more()
        self.wait(2)
        self.until(lambda: self.env.redis.client.info("persistence")["rdb_changes_since_last_save"])
        self._restart_redis("Redis rolled back")

    def _restart_redis(self, fault):
        self.env.redis.kill()
        self.env.count_fault(fault)
        self.allow_more()
        self.wait(1)
        self.env.redis.start()

    def _cross_midnight(self):
        """The grace ends once the requests under way at midnight are answered. Their messages may still be queued."""
        self.env.clock.set(f"{TODAY}T00:00:01Z")
        at_midnight = [progress.value for progress in self._progress]
        self._allowance.value = max(self._allowance.value, max(at_midnight) / self._each + 0.02)
        self.until(
            lambda: all(now.value > then for now, then in zip(self._progress, at_midnight, strict=True))
        )
        self.env.clock.set(f"{TODAY}T01:00:05Z")

    def _set_up(self):
        env, put, post = self.env, self._service.put, self._service.post
        env.clock.start_at(f"{YESTERDAY}T22:00:00Z")
        for operator, ties in TIES.items():
            own = {"operator": operator, "ties": ties, "rewards": REWARDS, "graceSeconds": 3600}
            spread = {} if ties == "dense" else {"shards": 4} | self._settings
            assert put(f"/api/v1/boards/{operator}", own | spread).ok
        assert put(
            "/api/v3/matches/match",
            {"ruleSet": "points", "players": [{"playerId": a} for a in clients.ATHLETES]},
        ).ok
        assert put("/api/v3/contests/contest", {"matchIds": ["match"]}).ok
        self._lineups = {f"team{number}": self._rng.sample(clients.ATHLETES, 4) for number in range(300)}
        teams = [{"teamId": team, "userId": team, "players": own} for team, own in self._lineups.items()]
        assert post("/api/v3/contests/contest/teams", {"teams": teams}).ok["rejected"] == []
        assert post("/api/v3/contests/contest/lock").ok
        players = max(30, self._each * CLIENTS // 40)
        for number, progress in enumerate(self._progress):
            arguments = (
                env,
                next(self._seeds),
                f"client{number}",
                self._each,
                players,
                progress,
                self._allowance,
            )
            self._clients.append(env.spawn(clients.send_scores, *arguments))
        events = max(40, self._each // 50)
        self._clients.append(env.spawn(clients.play_match, env, next(self._seeds), events, self._allowance))

    def _recover(self):
        """Time passes, and the schedule runs, only while the queues are empty: leases run out and tasks fall due."""
        self.env.faults_on.value = False
        for rounds in range(RECOVERY_ROUNDS):
            self.until(self.env.is_quiet)
            if rounds >= 2 and self._is_whole() and self._yesterday_is_archived():
                return
            self.env.clock.wait(40 * 60)
            self._service.run_schedules()
        raise AssertionError("The boards were not rebuilt and closed")

    def _check(self):
        for function in self._functions.values():
            function.kill()
        checker, directory = Checker(self._service), self.env.directory
        checker.check_boards(
            [s for n in range(CLIENTS) for s in pickle.loads((directory / f"client{n}.pickle").read_bytes())]
        )
        checker.check_contest(pickle.loads((directory / "match.pickle").read_bytes()), self._lineups)
        return checker

    def until(self, condition):
        """While it waits, it replaces each function that has died, as Lambda would."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while True:
            assert not any(client.exitcode for client in self._clients), (
                "A client got an answer that it should not"
            )
            for slot, queue in enumerate((*WORKERS, None)):
                if slot not in self._functions or not self._functions[slot].is_alive():
                    work = (functions.run_worker, self.env, queue, next(self._seeds), self._deduplicate)
                    schedule = (functions.run_schedule, self.env, next(self._seeds))
                    self._functions[slot] = self.env.spawn(*(work if queue else schedule))
            if condition():
                return
            assert time.monotonic() < deadline, f"Gave up waiting for {condition}"
            time.sleep(0.1)

    def _share_sent(self):
        return sum(progress.value for progress in self._progress) / (self._each * CLIENTS)

    def _is_whole(self):
        time.sleep(0.3)
        states = (self._service.get(f"/api/v1/boards/{board}/state").json for board in clients.OPERATORS)
        return all(state.get("condition") == "whole" and not state["rebuilding"] for state in states)

    def _yesterday_is_archived(self):
        boards = [self._service.services.boards.catalog.consistent(name) for name in clients.OPERATORS]
        return all(board.archived_until > board.created_at for board in boards)
