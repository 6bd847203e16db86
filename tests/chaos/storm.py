"""Conducts a chaos run: traffic, faults, midnight, and then calm in which the service must right itself."""

import ctypes
import pickle
import random
import time
from itertools import count

from chalicelib.backends.queues import Queue
from tests.chaos import clients, functions
from tests.chaos.judging import REWARDS, TIES, TODAY, YESTERDAY, Judge
from tests.chaos.world import shared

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
PATIENCE_SECONDS = 900
CALM_ROUNDS = 6


class Storm:
    def __init__(self, world, seed, submissions, *, deduplicate=True, settings=None):
        self.world = world
        self._service = world.service
        self._rng = random.Random(seed)
        self._seeds = (f"{seed}-{number}" for number in count())
        self._each = -(-submissions // CLIENTS)
        self._deduplicate = deduplicate
        self._settings = settings or {}
        self._allowance = shared(ctypes.c_double)
        self._progress = [shared(ctypes.c_int64) for _ in range(CLIENTS)]
        self._functions = {}
        self._clients = []

    def run(self, disasters):
        """Each disaster strikes Redis once, in mid-traffic, and may call `wait`. Returns the judge."""
        self._set_up()
        self.world.stormy.value = True
        steps = [*disasters]
        self._rng.shuffle(steps)
        steps.insert(len(steps) // 2, Storm._cross_midnight)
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
        self._settle()
        return self._judge()

    def wait(self, seconds):
        deadline = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > deadline)

    def allow_more(self, share=0.02):
        self._allowance.value = min(0.9, self._allowance.value + share)

    def kill_redis(self):
        """Its data is safe on disk, but it is gone for a while."""
        self.world.redis.client.save()
        self._restart_redis("Redis killed")

    def empty_redis(self):
        self.until(self.world.redis.client.dbsize)
        self.world.redis.client.flushall()
        self.world.note("Redis emptied")

    def roll_redis_back(self):
        """From a whole state, so that nothing but the lost writes can give it away."""
        self.until(self._is_whole)
        self.world.redis.client.save()
        self.allow_more()
        self.wait(2)
        self.until(lambda: self.world.redis.client.info("persistence")["rdb_changes_since_last_save"])
        self._restart_redis("Redis rolled back")

    def _restart_redis(self, fault):
        self.world.redis.kill()
        self.world.note(fault)
        self.allow_more()
        self.wait(1)
        self.world.redis.start()

    def _cross_midnight(self):
        """The grace ends once the requests under way at midnight are answered. Their messages may still be queued."""
        self.world.clock.set(f"{TODAY}T00:00:01Z")
        at_midnight = [progress.value for progress in self._progress]
        self._allowance.value = max(self._allowance.value, max(at_midnight) / self._each + 0.02)
        self.until(
            lambda: all(now.value > then for now, then in zip(self._progress, at_midnight, strict=True))
        )
        self.world.clock.set(f"{TODAY}T01:00:05Z")

    def _set_up(self):
        world, put, post = self.world, self._service.put, self._service.post
        world.clock.start_at(f"{YESTERDAY}T22:00:00Z")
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
                world,
                next(self._seeds),
                f"client{number}",
                self._each,
                players,
                progress,
                self._allowance,
            )
            self._clients.append(world.spawn(clients.send_scores, *arguments))
        events = max(40, self._each // 50)
        self._clients.append(
            world.spawn(clients.play_match, world, next(self._seeds), events, self._allowance)
        )

    def _settle(self):
        """Time passes, and the schedule runs, only while the queues are empty: leases run out and tasks fall due."""
        self.world.stormy.value = False
        for rounds in range(CALM_ROUNDS):
            self.until(self.world.is_quiet)
            if rounds >= 2 and self._is_whole() and self._yesterday_is_archived():
                return
            self.world.clock.wait(40 * 60)
            self._service.run_schedules()
        raise AssertionError("The boards were not rebuilt and closed")

    def _judge(self):
        for function in self._functions.values():
            function.kill()
        judge, directory = Judge(self._service), self.world.directory
        judge.judge_boards(
            [s for n in range(CLIENTS) for s in pickle.loads((directory / f"client{n}.pickle").read_bytes())]
        )
        judge.judge_contest(pickle.loads((directory / "match.pickle").read_bytes()), self._lineups)
        return judge

    def until(self, condition):
        """Meanwhile starts a new function in the place of each that has died, as Lambda would."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            assert not any(client.exitcode for client in self._clients), (
                "A client got an answer that it should not"
            )
            for slot, queue in enumerate((*WORKERS, None)):
                if slot not in self._functions or not self._functions[slot].is_alive():
                    work = (functions.run_worker, self.world, queue, next(self._seeds), self._deduplicate)
                    schedule = (functions.run_schedule, self.world, next(self._seeds))
                    self._functions[slot] = self.world.spawn(*(work if queue else schedule))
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
        boards = [self._service.services.boards.records.consistent(name) for name in clients.OPERATORS]
        return all(board.archived_until > board.created_at for board in boards)
