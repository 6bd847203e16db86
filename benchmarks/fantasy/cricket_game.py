"""A generated cricket match, and contests on it whose lineups differ."""

import random
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from chalicelib.api import wire
from chalicelib.api.fantasy.events import EventBody, event_from
from chalicelib.fantasy.contests.models import Action, ActionRecord, Contest, State, Terms
from chalicelib.fantasy.matches.changes import EventBatch, ScoreMatch
from chalicelib.fantasy.matches.models import Athlete
from chalicelib.fantasy.rules.models import RulesRef
from chalicelib.fantasy.teams import packing
from chalicelib.fantasy.teams.matrix import LineupMatrix
from chalicelib.wiring.services import Services

RULES = RulesRef("cricket-t20-2021", 1)
ATHLETES = [f"athlete-{number}" for number in range(22)]

_BLOCK = 500_000


def team_id(number: int) -> str:
    return f"team-{number:08d}"


def balls(prefix: str) -> Iterator[dict[str, Any]]:
    """Events as a feed sends them. Each one scores, so each one moves the standings."""
    chance = random.Random(prefix)
    for number in count():
        runs, over = chance.choice([1, 1, 1, 2, 3, 4, 6]), number // 6
        batter, other = chance.sample(ATHLETES[:11], 2)
        delivery = {
            "batter": batter,
            "bowler": ATHLETES[11 + over % 11],
            "non_striker": other,
            "runs": {"batter": runs, "extras": 0, "total": runs},
        }
        if chance.random() < 0.05:
            delivery["wickets"] = [
                {"kind": "run out", "player_out": other, "fielders": [{"name": chance.choice(ATHLETES[11:])}]}
            ]
        yield {
            "eventId": f"{prefix}-{number}",
            "innings": 1 + over // 1000,
            "over": over % 1000,
            "delivery": delivery,
        }


class CricketGame:
    def __init__(self, services: Services, match_id: str) -> None:
        self._services = services
        self.fantasy = services.fantasy
        self.match_id = match_id
        self.fantasy.matches.put(match_id, RULES.id, [Athlete(name, starting=True) for name in ATHLETES])
        self._checker = self.fantasy.matches.checker(match_id)
        self._balls = balls(match_id)
        self._random = np.random.default_rng(1)

    def message(self, events: int = 1) -> str:
        """The message body that a request with the next `events` balls would queue."""
        sent = [wire.decode(wire.encode(next(self._balls)), EventBody) for _ in range(events)]
        checked = [event_from(event, self._checker) for event in sent]
        batch = EventBatch(checked[0].event_id, checked, at=self._services.clock.now())
        return wire.encode(ScoreMatch(self.match_id, batch)).decode()

    def matrix(self, teams: int) -> LineupMatrix:
        """Each team is 11 of the 22 at random, with a captain and a vice."""
        lineups = np.zeros((teams, 14), "<u2")
        for start in range(0, teams, _BLOCK):
            block = lineups[start : start + _BLOCK]
            block[:, :11] = self._random.random((len(block), 22), np.float32).argsort(axis=1)[:, :11] + 1
        lineups[:, 11:13] = lineups[:, :2]
        ids = np.fromiter((team_id(number).encode() for number in range(teams)), "S13", teams)
        rows = packing.MatrixRows(ids, ids, lineups, 11, ATHLETES, [], dict.fromkeys(ATHLETES))
        return packing.write_matrix(rows, self.fantasy.columns)

    def lock(self, matrices: Sequence[LineupMatrix], recorded: int = 1) -> list[str]:
        """Creates a live contest for each matrix. Only the first `recorded` get the record that reads need."""
        terms, history = Terms((self.match_id,), RULES.id), (ActionRecord(Action.LOCK, 0, "benchmark"),)
        contests = [
            Contest(f"{self.match_id}-{number}", terms, 0, State.LIVE, history, RULES, matrix, 1, 1)
            for number, matrix in enumerate(matrices)
        ]
        for contest in contests[:recorded]:
            self._services.records("contest", Contest).change(contest.contest_id, lambda _, new=contest: new)
        for start in range(0, len(contests), 1000):
            links = [contest.link() for contest in contests[start : start + 1000]]
            with self.fantasy.logs.appending(self.match_id, lambda _, entry=links: entry):
                pass
        return [contest.contest_id for contest in contests[:recorded]]
