"""Each match's latest scorecard, copied to Redis for readers."""

import msgspec

from chalicelib.backends.records import KEEP_NEWER
from chalicelib.backends.redis import KEY_PREFIX, RedisClient
from chalicelib.fantasy.matches.scorecards import Scorecard

# Longer than the schedule's period, which renews the copies of matches in play.
COPY_SECONDS = 180

_decoder = msgspec.json.Decoder(Scorecard)


class ScorecardCopies:
    def __init__(self, redis: RedisClient) -> None:
        self._redis = redis

    def get(self, match_id: str) -> Scorecard | None:
        copy = self._redis.call("GET", _key(match_id))
        return None if copy is None else _decoder.decode(copy.partition(b":")[2])

    def put(self, card: Scorecard) -> None:
        """A later version that is already there stays."""
        copy = b"%d:%b" % (card.version, msgspec.json.encode(card))
        self._redis.run(KEEP_NEWER, [_key(card.match.match_id)], [copy, COPY_SECONDS])


def _key(match_id: str) -> str:
    return f"{KEY_PREFIX}scorecard:{match_id}"
