"""Submissions per player and hour."""

from collections import defaultdict
from collections.abc import Sequence

from chalicelib.boards.board import Board
from chalicelib.boards.submission import Submission, submission_mark
from chalicelib.players.player import DIGEST_BYTES
from chalicelib.stores.redis_link import KEY_PREFIX, Argument, RedisLink, Script

_METER = Script("meter")


class RateMeter:
    def __init__(self, redis: RedisLink) -> None:
        self._redis = redis

    def take(self, board: Board, submissions: Sequence[Submission], limit: int) -> list[int]:
        """For each submission 0 if it is within the limit, else the seconds until there is room."""
        positions: dict[bytes, list[int]] = defaultdict(list)
        arguments: dict[bytes, list[Argument]] = defaultdict(lambda: [limit])
        for position, submission in enumerate(submissions):
            mark = submission_mark(submission.player_id, submission.submission_id)
            positions[mark[:DIGEST_BYTES]].append(position)
            arguments[mark[:DIGEST_BYTES]] += (
                mark[DIGEST_BYTES:] + submission.fingerprint,
                submission.accepted_at,
            )
        replies = self._redis.run_all(
            [(_METER, [f"{KEY_PREFIX}rate:{board.uid}:{d.hex()}"], arguments[d]) for d in positions]
        )
        waits = [0] * len(submissions)
        for own, reply in zip(positions.values(), replies, strict=True):
            for position, wait in zip(own, reply, strict=True):
                waits[position] = wait
        return waits
