"""One board on a local stack of either release, with a record of what its players' totals should be."""

import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from more_itertools import sliced
from redis import Redis

from benchmarks.earlier_release import new_stack
from benchmarks.ledger.scores import API, BATCH, BOARD, Score
from chalicelib.boards.ingest.models import ScoreBatch
from chalicelib.boards.model.sort_key import BATCH_INDEX_BITS
from chalicelib.boards.model.submission import Submission, fingerprint_of
from chalicelib.settings import load_settings
from chalicelib.wiring.services import Services
from infra.local.shared_clock import SharedClock
from infra.local.state_directory import StateDirectory
from tests.support.local_stack import RunningStack

BOARD_PATH = f"/api/v1/boards/{BOARD}"

# A Tuesday in the middle of a month, so that a day's jump closes only the day.
_START = datetime(2100, 6, 15, 12, tzinfo=UTC)
_SENDERS = 4
_BATCHES_PER_DELIVERY = 5


class _LaggingClock(SharedClock):
    lag = 0

    def wall(self) -> int:
        return super().wall() - self.lag


class Game:
    def __init__(self, stack: RunningStack, is_earlier: bool) -> None:
        self.stack = stack
        self.is_earlier = is_earlier
        self.redis = Redis.from_url(stack.environment["RANKLINE_REDIS_URL"], socket_timeout=120)
        self.totals: Counter[str] = Counter()
        self._now = _START
        self._clock = _LaggingClock(StateDirectory(stack.directory).clock)

    def call(self, method: str, path: str, body: object = None, **query: Any) -> Any:
        return self.stack.http.request(method, path, json=body, params=query).raise_for_status().json()

    def read(self, route: str, body: object = None, **query: Any) -> Any:
        return self.call("POST" if body else "GET", f"{API}/{route}", body, board=BOARD, **query)

    def jump(self, **ahead: int) -> None:
        """From the last jump. Runs the schedule, and all the work that is then due."""
        self.run_schedule(**ahead)
        self.stack.drain()

    def run_schedule(self, **ahead: int) -> None:
        self._now += timedelta(**ahead)
        self.stack.set_clock(self._now.isoformat())

    def send(self, scores: list[Score], per_request: int = BATCH) -> None:
        """Over HTTP."""

        def request(some: list[Score]) -> None:
            if per_request == 1:
                self.call("POST", f"{API}/scores", {"board": BOARD, **some[0]})
            else:
                reply = self.call("POST", f"{API}/scores/batch", {"board": BOARD, "scores": some})
                assert reply["accepted"] == len(some), reply

        with ThreadPoolExecutor(_SENDERS) as senders:
            list(senders.map(request, sliced(scores, per_request)))
        self._count(scores)
        self.stack.drain()

    def fill(self, scores: list[Score], *, age: int, ranked: bool = True) -> None:
        """Straight into the fan-out, or unless `ranked` into its first step, which writes the ledger.

        The scores count as written `age` ago. A jump can't age them, because it moves only the calendar.
        """
        if self.is_earlier:
            self.send(scores)
            return
        self._clock.lag, boards = age, self._services.boards
        board = boards.catalog.record_use(boards.catalog.consistent(BOARD), ())
        for delivered in sliced(scores, BATCH * _BATCHES_PER_DELIVERY):
            batches = [
                ScoreBatch(
                    boards.in_flight.new_batch_id(),
                    board.name,
                    board.uid,
                    board.settings.periods,
                    self._submissions(some),
                    True,
                )
                for some in sliced(delivered, BATCH)
            ]
            if ranked:
                boards.fan_out.process(batches)
            else:
                boards.fan_out.recorder.record(board, batches)
        self._count(scores)

    def has_totals(self, players: list[str], period: str) -> bool:
        """Whether the ranking has every player sent so far, and these with the sum of their scores."""
        for some in sliced(players, BATCH):
            page = self.read("standings", {"playerIds": some}, period=period)
            found = {entry["playerId"]: entry["score"] for entry in page["entries"]}
            if page["total"] != len(self.totals) or found != {name: self.totals[name] for name in some}:
                return False
        return True

    def _count(self, scores: list[Score]) -> None:
        for score in scores:
            self.totals[score["playerId"]] += score["score"]

    def _submissions(self, scores: list[Score]) -> list[Submission]:
        sequence = self._services.clock.now() << BATCH_INDEX_BITS
        return [
            Submission(
                s["playerId"], s["submissionId"], (s["score"],), sequence + n, fingerprint_of(s["score"])
            )
            for n, s in enumerate(scores)
        ]

    @cached_property
    def _services(self) -> Services:
        os.environ.update(self.stack.environment)
        return Services(load_settings(), self._clock)


@contextmanager
def new_game(checkout: Path | None, **settings: object) -> Iterator[Game]:
    with new_stack(checkout, RANKLINE_TOP_CACHE_SECONDS="0") as stack:
        game = Game(stack, checkout is not None)
        game.jump()
        game.call("PUT", BOARD_PATH, settings)
        with game.redis:
            yield game
            game.redis.flushall(asynchronous=True)  # Otherwise the stack would save it all when it stops.
