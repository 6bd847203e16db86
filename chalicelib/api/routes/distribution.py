"""The spread of a ranking's scores."""

from typing import Annotated

from msgspec import Meta

from chalicelib.amounts import text_if_beyond_double, unscale
from chalicelib.api import wire
from chalicelib.api.page_cache import cached_page
from chalicelib.api.routing import Access, Call, Reply, Resource
from chalicelib.api.selecting import RankingQuery
from chalicelib.boards.index.distribution import Bucket, spread_of
from chalicelib.boards.index.service import OpenRanking

resource = Resource("Rankings")


class DistributionQuery(RankingQuery, frozen=True, kw_only=True):
    buckets: Annotated[int, Meta(ge=2, le=100, description="The most buckets to divide the scores into")] = 40


class ScoreBucket(wire.Result):
    """The players whose score is from `min` to `max`, both included."""

    min: wire.Number
    max: wire.Number
    players: int
    min_text: str | None = None
    max_text: str | None = None


class Distribution(wire.Result):
    """The buckets add up to `total`, unless an archive keeps fewer. Below a `hotLimit` they may not be `exact`."""

    buckets: list[ScoreBucket]
    total: int
    exact: bool
    period_key: str


@resource.route("GET", "/api/v1/leaderboard/distribution", Access.PUBLIC)
def get_distribution(call: Call, query: DistributionQuery) -> Reply[Distribution]:
    """Count a ranking's players in buckets of one width, lowest scores first. It may be up to a second old."""
    reading, selection = call.services.boards.reader, query.selection()

    def counted(opened: OpenRanking) -> Distribution:
        spread = spread_of(opened, query.buckets)
        buckets = [_shown(bucket, opened.board.settings.decimals) for bucket in spread.buckets]
        return Distribution(buckets, spread.total, spread.exact, opened.ranking.key)

    return cached_page(call, selection.board, query, lambda: reading.read(call.caller, selection, counted))


def _shown(bucket: Bucket, decimals: int) -> ScoreBucket:
    low, high = unscale(bucket.lowest, decimals), unscale(bucket.highest, decimals)
    return ScoreBucket(low, high, bucket.players, text_if_beyond_double(low), text_if_beyond_double(high))
