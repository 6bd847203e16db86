"""Scores with UUIDv4 ids, which compress worst, as a request carries them."""

import random
import uuid
from typing import Any

API = "/api/v1/leaderboard"
BOARD = "bench"
BATCH = 1000
TOP_SCORE = 10**6

Score = dict[str, Any]


def new_ids(count: int) -> list[str]:
    return [str(uuid.UUID(int=random.getrandbits(128), version=4)) for _ in range(count)]


def one_each(players: list[str], **fields: object) -> list[Score]:
    return [
        {"playerId": player, "submissionId": name, "score": random.randrange(1, TOP_SCORE), **fields}
        for player, name in zip(players, new_ids(len(players)), strict=True)
    ]
