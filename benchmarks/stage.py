"""The app in process, on a real Redis and moto, with boards filled at the speed of the store."""

import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import app
from benchmarks.report import Latency, latency
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, Ranking
from chalicelib.boards.model.sort_key import BATCH_INDEX_BITS, Operator
from chalicelib.boards.model.submission import Submission, fingerprint_of
from chalicelib.wiring.boards import BoardServices
from tests.support.redis_server import RedisServer
from tests.support.service import Service, lambda_context, running_service

BATCH = 1000
TOP_SCORE = 10**9


def player_id(number: int) -> str:
    """Distinct, and 15 bytes long."""
    return f"player{number:09d}"


@dataclass
class Stage:
    service: Service
    redis: RedisServer
    random: random.Random

    @property
    def boards(self) -> BoardServices:
        return self.service.services.boards

    def board(self, name: str, **settings: object) -> Board:
        assert self.service.put(f"/api/v1/boards/{name}", settings).status == 200
        return self.boards.catalog.record_use(self.boards.catalog.cached(name), ())

    def submissions(
        self, board: Board, numbers: range, rankings: tuple[Ranking, ...] = (GLOBAL_ALLTIME,)
    ) -> list[Submission]:
        """Uniform scores, as the fan-out has them once they are in the ledger. At most one batch."""
        sequence, summing = (
            self.service.clock.now() << BATCH_INDEX_BITS,
            board.settings.operator is Operator.SUM,
        )
        return [
            Submission(
                player_id(number),
                f"{sequence:x}-{index}",
                (self.random.randrange(TOP_SCORE),),
                sequence + index,
                fingerprint_of(number) if summing else b"",
                rankings=rankings,
            )
            for index, number in enumerate(numbers)
        ]

    def fill(self, board: Board, numbers: range, rankings: tuple[Ranking, ...] = (GLOBAL_ALLTIME,)) -> None:
        """Into Redis alone: the ledger stays empty."""
        for start in range(0, len(numbers), BATCH):
            batch = self.submissions(board, numbers[start : start + BATCH], rankings)
            self.boards.writer.fan_out(board, board.live, batch, ())

    def handler_latency(self, events: list[dict[str, Any]]) -> Latency:
        """Of the Lambda handler, from API Gateway's event to its reply. Each event is used once."""
        waiting, context = iter(events), lambda_context()

        def handle() -> None:
            reply = app.app(next(waiting), context)
            assert reply["statusCode"] == 200, reply

        return latency(handle, runs=len(events) - 20, warm_up=20)

    def redis_bytes(self) -> int:
        return int(self.redis.client.info("memory")["used_memory"])


@contextmanager
def stage(**settings: object) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory() as directory:
        redis = RedisServer(directory).start()
        try:
            with running_service(redis.url, log_level="ERROR", **settings) as service:
                service.run_schedules()  # As a minute after deploying: Redis has its copy of the players.
                service.drain()
                yield Stage(service, redis, random.Random(1))
        finally:
            redis.kill()
