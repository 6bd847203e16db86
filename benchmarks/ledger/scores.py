"""Scores as a request carries them. Their ids are UUIDv4, which compress worst."""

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


def new_timed_ids(milliseconds: range) -> list[str]:
    """UUIDv7."""
    pairs = zip((f"{time:012x}" for time in milliseconds), new_ids(len(milliseconds)), strict=True)
    return [f"{time[:8]}-{time[8:]}-7{rest[15:]}" for time, rest in pairs]


def one_each(players: list[str], **fields: object) -> list[Score]:
    return [
        {"playerId": player, "submissionId": name, "score": random.randrange(1, TOP_SCORE), **fields}
        for player, name in zip(players, new_ids(len(players)), strict=True)
    ]
