"""Sends a workload through the handlers and the tasks, in process, and prints what AWS would bill for each score.

Its argument is a `Workload` in JSON. It also runs on release 0.1.0, so it imports only what both have.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from benchmarks.ledger.meter import Meter
from benchmarks.ledger.scores import API, BOARD, Score, new_ids, one_each
from tests.support.redis_server import RedisServer
from tests.support.service import Queue, Service, running_service

# After the last score: past the flush, the checkpoint and the sweep, and before the day closes.
_SETTLING_MINUTES = (1, 6, 60, 61, 61, 61, 61)


class Workload(msgspec.Struct, frozen=True):
    """A delivery to the fan-out follows each `requests_per_delivery` requests, and a second passes."""

    scores: int
    scores_per_request: int
    requests_per_delivery: int = 1
    scores_per_player: int = 1
    shards: int = 1
    with_ids: bool = True


class Bill(msgspec.Struct):
    """For each score. The CPU seconds are those of the long tasks, with the emulator's."""

    dynamodb_bytes: float
    s3_bytes: float
    write_units: float
    read_units: float
    s3_puts: float = 0
    s3_gets: float = 0
    flush_cpu: float = 0
    compaction_cpu: float = 0


class _Run:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.meter = Meter(service.services.aws.client("dynamodb"), service.services.aws.client("s3"))
        self.cpu: Counter[str] = Counter()

    def bill(self, workload: Workload) -> Bill:
        service = self.service
        assert service.put(f"/api/v1/boards/{BOARD}", {"shards": workload.shards}).ok
        key = service.key("server")
        self._pass(60)
        self.meter.counts.clear()
        empty = self._stored()

        players = new_ids(workload.scores // workload.scores_per_player)
        fields = {} if workload.with_ids else {"submissionId": None}
        scores = one_each(players * workload.scores_per_player, region="eu", **fields)
        deliveries = _sliced(scores, workload.scores_per_request * workload.requests_per_delivery)
        for second, delivered in enumerate(deliveries, 1):
            for some in _sliced(delivered, workload.scores_per_request):
                self._send(some, key)
            assert service.deliver(Queue.SCORES, service.take(Queue.SCORES)) == []
            self._pass(1, schedule=second % 60 == 0, drain=workload.scores_per_request > 1)
        for minutes in _SETTLING_MINUTES:
            self._pass(60 * minutes)

        totals = {
            **self.meter.counts,
            **self.cpu,
            **{n: size - empty[n] for n, size in self._stored().items()},
        }
        self._check(scores)
        return Bill(**{name: total / workload.scores for name, total in totals.items()})

    def _send(self, scores: list[Score], key: str) -> None:
        if len(scores) == 1:
            assert self.service.post(f"{API}/scores", {"board": BOARD, **scores[0]}, token=key).ok
        else:
            reply = self.service.post(f"{API}/scores/batch", {"board": BOARD, "scores": scores}, token=key)
            assert reply.ok["accepted"] == len(scores)

    def _pass(self, seconds: int, *, schedule: bool = True, drain: bool = False) -> None:
        service = self.service
        service.clock.wait(seconds)
        if schedule:
            service.run_schedules()
        if not schedule and not drain:
            return
        while "BULK" in Queue.__members__ and (bodies := service.take(Queue.BULK)):
            for body in bodies:
                with self._timed("flush_cpu" if "flush-log" in body else "compaction_cpu"):
                    assert service.deliver(Queue.BULK, [body]) == []
        if schedule:
            service.drain()

    @contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        began = time.process_time()
        yield
        self.cpu[name] += time.process_time() - began

    def _stored(self) -> dict[str, int]:
        second = self.service.clock.wall() // 10**6
        return {"dynamodb_bytes": self.meter.dynamodb_bytes(second), "s3_bytes": self.meter.s3_bytes()}

    def _check(self, scores: list[Score]) -> None:
        """Every player is ranked, and a sample of them have their whole trail."""
        sent = Counter(score["playerId"] for score in scores)
        top = self.service.get(f"{API}/top", board=BOARD, region="eu", period="monthly").ok
        assert top["total"] == len(sent)
        for player in list(sent)[:: len(sent) // 10]:
            trail = self.service.get(f"/api/v1/boards/{BOARD}/players/{player}/submissions").ok
            assert len(trail["submissions"]) == sent[player]


def _sliced(scores: list[Score], size: int) -> list[list[Score]]:
    return [scores[at : at + size] for at in range(0, len(scores), size)]


def main(workload: str) -> None:
    with tempfile.TemporaryDirectory() as directory:
        redis = RedisServer(directory).start()
        try:
            with running_service(redis.url, log_level="ERROR") as service:
                bill = _Run(service).bill(msgspec.json.decode(workload, type=Workload))
        finally:
            redis.kill()
    print(json.dumps(msgspec.to_builtins(bill)))


if __name__ == "__main__":
    main(*sys.argv[1:])
