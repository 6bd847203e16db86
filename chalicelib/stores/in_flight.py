"""The batches of a board that are queued and not yet fanned out. SQS has no watermark, so closing asks here."""

from collections.abc import Iterable

from chalicelib.boards.board import Board
from chalicelib.boards.submission import ScoreBatch
from chalicelib.clock import MINUTE, Clock
from chalicelib.stores.redis_link import KEY_PREFIX, RedisLink

# Longer than SQS goes on delivering a failing message. A batch that is still missing is a dead letter.
DEADLINE = 35 * MINUTE


class InFlight:
    """A batch's id starts with the real time at which it was sent."""

    def __init__(self, redis: RedisLink, clock: Clock) -> None:
        self._redis = redis
        self._clock = clock

    def add(self, batches: Iterable[ScoreBatch]) -> None:
        self._redis.call_all(
            [("ZADD", _key(b.uid), min(s.accepted_at for s in b.submissions), b.batch_id) for b in batches]
        )

    def remove(self, batches: Iterable[ScoreBatch]) -> None:
        self._redis.call_all([("ZREM", _key(batch.uid), batch.batch_id) for batch in batches])

    def any_accepted_before(self, board: Board, instant: int) -> bool:
        """Batches past the deadline are given up."""
        while batch_ids := self._redis.call(
            "ZRANGEBYSCORE", _key(board.uid), "-inf", f"({instant}", "LIMIT", 0, 500
        ):
            if any(
                int(batch_id.partition(b"-")[0]) + DEADLINE > self._clock.wall() for batch_id in batch_ids
            ):
                return True
            self._redis.call("ZREM", _key(board.uid), *batch_ids)
        return False

    def forget(self, uid: str) -> None:
        self._redis.call("UNLINK", _key(uid))


def _key(uid: str) -> str:
    return f"{KEY_PREFIX}in-flight:{uid}"
