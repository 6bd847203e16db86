"""Game servers and a match feed that retry until they are acknowledged, and write down what was."""

import pickle
import random
import time
from dataclasses import dataclass
from decimal import Decimal

from tests.chaos.functions import make_unreliable
from tests.support.faults import Crash, crash

OPERATORS = ("best", "latest", "sum")
REGIONS = (None, "EU", "NA")
ATHLETES = [f"athlete{number}" for number in range(12)]


@dataclass(frozen=True)
class Acknowledged:
    board: str
    player: str
    submission_id: str
    score: int
    region: str | None
    index_in_batch: int
    first_tried_at: int
    acknowledged_at: int


class Client:
    def __init__(self, env, seed):
        self.rng = random.Random(seed)
        self._env = env
        self._faults = random.Random(f"faults {seed}")
        self._service = env.new_service()
        make_unreliable(env, self._service, self._faults, "handlers", crash, death_rate=0.003)

    def post(self, path, body):
        while True:
            try:
                answer = self._service.post(path, body)
            except Crash:
                answer = None
            answered = answer and answer.status != 503
            if answered and not self._env.should_fail(self._faults, 0.05, "replies lost"):
                assert answer.ok.get("rejected", []) == [], answer.text
                return
            self._env.count_fault("requests retried")
            time.sleep(0.05)


def send_scores(env, seed, name, count, players, progress, allowance):
    """`progress` counts what is acknowledged. The run raises `allowance`, so that its faults all find traffic."""
    client, acknowledged = Client(env, seed), []
    rng = client.rng
    while len(acknowledged) < count:
        while len(acknowledged) > allowance.value * count:
            time.sleep(0.05)
        size = min(count - len(acknowledged), rng.choice((1, 1, 5, 20, max(20, count // 250))))
        scores = [
            {
                "board": (board := rng.choice(OPERATORS)),
                "playerId": f"p{rng.randrange(players)}",
                "submissionId": f"{name}-{len(acknowledged) + index}",
                "score": rng.randrange(-20, 50) if board == "sum" else rng.randrange(players),
                "region": rng.choice(REGIONS),
            }
            for index in range(size)
        ]
        began = env.clock.now()
        if size == 1:
            client.post("/api/v1/leaderboard/scores", scores[0])
        else:
            client.post("/api/v1/leaderboard/scores/batch", {"scores": scores})
        ended = env.clock.now()
        acknowledged += [
            Acknowledged(*score.values(), index, began, ended) for index, score in enumerate(scores)
        ]
        progress.value = len(acknowledged)
    (env.directory / f"{name}.pickle").write_bytes(pickle.dumps(acknowledged))


def play_match(env, seed, count, allowance):
    """Writes down each athlete's points as they should end."""
    client = Client(env, seed)
    rng, revisions, corrected, adjustments = client.rng, {}, {}, dict.fromkeys(ATHLETES, Decimal(0))

    def stat(event_id):
        amount = Decimal(rng.randrange(-500, 2000)) / 100
        return {"eventId": event_id, "type": "points", "playerId": rng.choice(ATHLETES), "amount": amount}

    for number in range(count):
        while number > allowance.value * count:
            time.sleep(0.05)
        roll, known = rng.random(), rng.choice(list(revisions)) if revisions else None
        correction = {"correctionId": f"c{number}", "matchId": "match", "reason": "On review"}
        if known and roll < 0.08:
            corrected[known] = stat(known)
            client.post("/api/v3/scores/correct", correction | {"event": corrected[known]})
        elif known and roll < 0.16:
            athlete, amount = rng.choice(ATHLETES), Decimal(rng.randrange(1, 300)) / 100
            adjustments[athlete] += amount
            client.post("/api/v3/scores/correct", correction | {"playerId": athlete, "adjustment": amount})
        else:
            event_id = known if known and roll < 0.4 else f"e{number}"
            revision = rng.choice(
                [r for r in range(count + 1) if r not in revisions.setdefault(event_id, {})]
            )
            event = stat(event_id) | {"revision": revision, "void": rng.random() < 0.1}
            revisions[event_id][revision] = event
            client.post("/api/v3/matches/match/events", {"events": [event]})

    points = dict(adjustments)
    for event_id, own in revisions.items():
        event = corrected.get(event_id) or own[max(own)]
        if not event.get("void"):
            points[event["playerId"]] += event["amount"]
    (env.directory / "match.pickle").write_bytes(pickle.dumps(points))
