import random

import pytest

from chalicelib.boards.index.store.reader import ShardedRanking
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME
from chalicelib.boards.tail import view
from chalicelib.boards.tail.models import TailShard
from tests.support import model
from tests.support.leaderboard import API, Leaderboard


class TieredBoard(Leaderboard):
    """A board with a `hotLimit`, and the scores that it should show."""

    def __init__(self, service, **settings):
        super().__init__(service, **{"hotLimit": 3, "periods": [], **settings})
        self.boards, self.tail = service.services.boards, service.services.boards.tail
        self.rules = {name: settings[name] for name in ("operator", "ties") if name in settings}
        self.random = random.Random(1)
        self.scores = []
        self.banned = set()

    @property
    def board(self):
        return self.boards.catalog.cached(self.name)

    @property
    def shard(self):
        return TailShard.of(self.board, self.board.live, 0, "alltime:alltime:")

    def send(self, scores, **fields):
        """`scores` are by player. Each submission's id is its number."""
        body = []
        for player, score in scores.items():
            self._played += 1
            self.scores.append(model.Score(player, (score,), self._played))
            body.append({"playerId": player, "score": score, "submissionId": self._played, **fields})
        assert self.batch(body).ok["accepted"] == len(body)

    def fill(self, players=80):
        """`p0` is best, and the last has 10 points."""
        self.send({f"p{number}": 10 * (players - number) for number in range(players)})
        self.service.drain()

    def ban(self, *players):
        for player in players:
            assert self.service.put(f"/api/v1/players/{player}/ban").status == 200
            self.banned.add(player)

    def expected(self):
        return model.ranking([s for s in self.scores if s.player not in self.banned], **self.rules)

    def in_redis(self):
        return ShardedRanking(self.service.services.redis, self.board, GLOBAL_ALLTIME).count_before([]).total

    def items(self):
        found = self.service.services.aws.client("dynamodb").scan(TableName="test-tail")["Items"]
        return [item for item in found if "standing" in item]

    def check(self):
        """Compares ranks and the whole list with the model. Returns how many ranks were estimates."""
        rows = self.expected()
        body = {"playerIds": sorted({score.player for score in self.scores})}
        page = self.service.post(f"{API}/standings", body, board=self.name).ok
        assert page["total"] == len(rows)
        self.check_entries(page["entries"], rows)
        self.check_entries(self.get("top", limit=1000).ok["entries"], rows)
        return sum("rankBounds" in entry for entry in page["entries"])

    def check_entries(self, entries, rows):
        assert [(e["playerId"], e["score"]) for e in entries] == [(r.player, r.values[0]) for r in rows]
        for entry, row in zip(entries, rows, strict=True):
            if entry.get("exact", True):
                assert (entry["rank"], entry.get("rankBounds")) == (row.rank, None)
            else:
                best, worst = entry["rankBounds"]
                assert best <= min(row.rank, entry["rank"]) <= max(row.rank, entry["rank"]) <= worst
                assert row.rank > (self.board.live.hot_limit or len(rows))


@pytest.fixture
def tiered(service):
    return lambda **settings: TieredBoard(service, **settings)


@pytest.fixture
def as_if_huge(set_constant):
    """Pages are estimated, as they are where a bucket holds too many keys to count."""
    set_constant(view, "KEYS_TO_COUNT", 0)
    set_constant(view, "KEYS_TO_SKIP", 0)
