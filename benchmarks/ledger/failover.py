"""A failover that loses the latest writes, and what readers see until the board is exact again.

Redis's data is copied, the scores are sent, and the copy is swapped in. So Redis is never down, and a read that is
refused was refused by Rankline.
"""

import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import httpx

from benchmarks.ledger.game import Game
from benchmarks.ledger.scores import API, BOARD, new_ids, one_each

LOST = 1000
FULLNESS = 0.7
PERIODS = ("alltime", "daily", "weekly", "monthly")

_LONGEST_SECONDS = 90
_PAUSE_SECONDS = 0.02


@dataclass(frozen=True)
class Recovery:
    """`seconds` is `None` if the board was not exact in time."""

    seconds: float | None
    reads: int
    refused: int

    def __str__(self) -> str:
        exact = (
            f"not exact after {_LONGEST_SECONDS} s"
            if self.seconds is None
            else f"exact in {self.seconds:.2f} s"
        )
        return f"{exact}, {self.refused:,} of {self.reads:,} reads refused"


def lose_writes(game: Game, per_request: int) -> Recovery:
    """Half of the lost scores add to a player's sum, and half are from new players."""
    known = random.sample(list(game.totals), LOST // 2)
    players = known + new_ids(LOST - len(known))
    game.jump(minutes=30)
    game.jump(minutes=5)  # Nothing is left to do, and the next schedule is a minute away.
    for key in game.redis.scan_iter():
        game.redis.copy(key, key, destination_db=1)
    game.send(one_each(players), per_request)
    _fail_over(game)

    began = time.perf_counter()
    with _reading(game, known) as statuses:
        # Release 0.1.0 notices only by the schedule. This one does when the first read reconnects.
        if game.is_earlier:
            game.run_schedule(minutes=2)
        exact = _wait_until_exact(game, players)
        took = time.perf_counter() - began
        if exact:
            game.stack.drain()
    game.redis.config_set("maxmemory", 0)
    others = random.sample(list(game.totals), LOST)
    if exact and not all(game.has_totals(list({*players, *others}), period) for period in PERIODS):
        raise RuntimeError("The board did not stay exact")
    return Recovery(took if exact else None, statuses.total(), statuses.total() - statuses[200])


def _fail_over(game: Game) -> None:
    redis = game.redis
    with redis.pipeline(transaction=True) as swap:
        swap.swapdb(0, 1).select(1).flushdb().select(0).execute()
    if max(map(redis.zcard, redis.scan_iter(_type="zset"))) != len(game.totals) - LOST // 2:
        raise RuntimeError("Redis did not lose the writes")
    deadline = time.monotonic() + _LONGEST_SECONDS
    while redis.info("memory")["lazyfree_pending_objects"] and time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
    redis.config_set("maxmemory", int(redis.info("memory")["used_memory"] / FULLNESS))
    redis.script_flush()
    redis.client_kill_filter(_type="normal", skipme=True)


def _wait_until_exact(game: Game, players: list[str]) -> bool:
    deadline = time.monotonic() + _LONGEST_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx.HTTPStatusError):
            is_whole = game.read("top", limit=1, period="monthly")["total"] == len(game.totals)
            if is_whole and all(game.has_totals(players, period) for period in PERIODS):
                return True
        time.sleep(_PAUSE_SECONDS)
    return False


@contextmanager
def _reading(game: Game, players: list[str]) -> Iterator[Counter[int]]:
    """Yields the statuses of another thread's reads. A read without a reply has status 0."""
    statuses: Counter[int] = Counter()
    stopped = threading.Event()

    def read() -> None:
        while not stopped.is_set():
            route = random.choice(("top", f"rank/{random.choice(players)}", f"around/{players[0]}"))
            query = {"board": BOARD, "period": random.choice(PERIODS)}
            try:
                statuses[game.stack.http.get(f"{API}/{route}", params=query).status_code] += 1
            except httpx.TransportError:
                statuses[0] += 1
            stopped.wait(_PAUSE_SECONDS / 2)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield statuses
    finally:
        stopped.set()
        reader.join()
