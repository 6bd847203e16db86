"""Under every setting, with messages repeated and shuffled, every read equals a plain sorted list."""

import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import pairwise, product

import pytest

from tests.support import model
from tests.support.leaderboard import API, Leaderboard
from tests.support.service import segment

PLAYERS = [
    "a",
    "B",
    "b",
    "aa",
    "a b",
    "é",
    "😀",
    "x/y%2F",
    "{tag}",
    "a:b|c",
    "42",
    "\uffff",
    *map(str, range(12)),
]
REGIONS = [None, "EU", "NA"]
TODAY = datetime(2026, 3, 20, tzinfo=UTC)
SETTINGS = list(product(("best", "latest", "sum"), ("first", "shared", "dense"), ("desc", "asc")))


@pytest.mark.parametrize(("operator", "ties", "order"), SETTINGS)
def test_every_read_equals_a_sorted_list(service, operator, ties, order):
    rng = random.Random(f"{operator} {ties} {order}")
    orders = [order, *rng.choices(("asc", "desc"), k=rng.choice((0, 0, 1, 2)))]
    decimals = rng.choice((0, 2, 6))
    board = Leaderboard(
        service,
        operator=operator,
        ties=ties,
        order=order,
        decimals=decimals,
        subscores=[{"name": f"s{index}", "order": own} for index, own in enumerate(orders[1:])],
        **({} if ties == "dense" else rng.choice(({}, {}, {"shards": 3}, {"shards": 16}))),
    )
    scores = _submit_at_random(board, rng, operator, len(orders), decimals)
    rules = {"orders": orders, "operator": operator, "ties": ties}

    service.drain(mangle=lambda bodies: rng.sample(bodies * 2, 2 * len(bodies)))

    _check_reads(board, rng, {}, model.ranking(scores, **rules))
    regional = [score for score in scores if score.region == "EU"]
    _check_reads(board, rng, {"region": "eu", "period": "weekly"}, model.ranking(regional, **rules))
    today = [score for score in scores if score.when[0] >= TODAY]
    _check_reads(board, rng, {"period": "daily"}, model.ranking(today, **rules))


def _submit_at_random(board, rng, operator, value_count, decimals):
    extreme = 2**55 if operator == "sum" else 2**63
    amounts = [0, 0, 1, 1, 2, 3, -1, -2, 255, 256, 2**48, extreme - 1, -extreme]
    minutes = rng.sample(range(-600, 600), 200)
    scores, sent = [], []
    for _ in range(6):
        if rng.random() < 0.3:  # Before the batch, so that the last one stays queued.
            board.service.drain()
        batch = []
        for _ in range(rng.choice((1, 15, 25))):
            values = tuple(Decimal(rng.choice(amounts)).scaleb(-decimals) for _ in range(value_count))
            achieved = TODAY + timedelta(minutes=minutes.pop()) if rng.random() < 0.3 else None
            when = (achieved or TODAY + timedelta(hours=12), len(scores))
            metadata = {"n": len(scores)} if rng.random() < 0.5 else None
            scores.append(
                score := model.Score(rng.choice(PLAYERS), values, when, rng.choice(REGIONS), metadata)
            )
            body = {
                "playerId": score.player,
                "score": values[0],
                "subscores": values[1:],
                "region": score.region,
            }
            body |= {"achievedAt": achieved, "metadata": metadata}
            if operator == "sum" or rng.random() < 0.5:
                body["submissionId"] = f"id{len(scores)}"
                sent.append(body)
            batch.append(body)
        assert board.batch(batch + rng.sample(sent, min(3, len(sent)))).ok["rejected"] == []
    return scores


def _check_reads(board, rng, query, expected):
    def seen(page):
        assert page["total"] == len(expected)
        return [
            (e["rank"], e["playerId"], (e["score"], *e.get("subscores", ())), e.get("metadata"))
            for e in page["entries"]
        ]

    rows = [(row.rank, row.player, row.values, row.metadata) for row in expected]
    for offset in (0, 1, len(rows) // 2, len(rows), len(rows) + 100):
        assert seen(board.get("top", limit=5, offset=offset, **query).ok) == rows[offset : offset + 5]

    pages = [board.get("top", limit=4, **query).ok]
    while pages[-1]["nextCursor"]:
        pages.append(board.get("top", limit=4, cursor=pages[-1]["nextCursor"], **query).ok)
    assert [row for page in pages for row in seen(page)] == rows
    assert pages[0]["prevCursor"] is None
    for before, page in pairwise(pages):
        assert seen(board.get("top", limit=4, cursor=page["prevCursor"], **query).ok) == seen(before)

    for position, row in enumerate(expected):
        standing = board.rank(row.player, **query).ok
        share = Decimal(10_000 * (len(rows) - row.ahead) // len(rows)) / 100
        assert (standing["rank"], standing["score"], standing["percentile"]) == (
            row.rank,
            row.values[0],
            share,
        )
        around = board.get(f"around/{segment(row.player)}", count=2, **query).ok
        assert seen(around) == rows[max(0, position - 2) : position + 3]

    asked = [*rng.sample(PLAYERS, 9), "nobody"]
    standings = board.service.post(f"{API}/standings", {"playerIds": asked}, board=board.name, **query).ok
    assert seen(standings) == [row for row in rows if row[1] in asked]

    for row in rng.sample(expected, 3):
        subscores = ",".join(map(str, row.values[1:]))
        would_get = board.get("rank-for-score", score=row.values[0], subscores=subscores, **query).ok["rank"]
        last_equal = [other for other in expected if other.values == row.values][-1]
        shares_ranks = board.service.get(board.path).ok["ties"] != "first"
        assert would_get == (row.rank if shares_ranks else last_equal.rank + 1)


@pytest.mark.parametrize("ties", ["first", "shared"])
def test_deep_pages_over_shards_are_exact(service, ties):
    rng = random.Random(7)
    board = Leaderboard(service, ties=ties, shards=16, periods=[])
    scores = [model.Score(f"p{n}", (rng.randrange(300),), n) for n in range(3000)]
    for start in range(0, len(scores), 1000):
        board.batch([{"playerId": s.player, "score": s.values[0]} for s in scores[start : start + 1000]])
    expected = [(row.rank, row.player, row.values[0]) for row in model.ranking(scores, ties=ties)]

    for offset in (64, 65, 2990, 2999, 3000, *rng.sample(range(3000), 30)):
        assert board.top(offset=offset, limit=20) == expected[offset : offset + 20]
