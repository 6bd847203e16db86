"""Compares everything that the service shows with a model built from what the clients were told."""

from collections import defaultdict
from datetime import datetime

from chalicelib.clock import to_datetime
from tests.chaos.clients import OPERATORS, REGIONS
from tests.support import model
from tests.support.leaderboard import API, rows

TIES = {"best": "first", "latest": "dense", "sum": "shared"}
YESTERDAY, TODAY = "2026-03-20", "2026-03-21"
REWARDED_RANKS = 10
REWARDS = [
    {"period": "daily", "scope": scope, "ranks": [1, REWARDED_RANKS], "type": "currency", "value": 100}
    for scope in ("global", "region")
]


class Checker:
    def __init__(self, service):
        self._service = service
        self.problems = []
        self.compared = defaultdict(int)

    def check_boards(self, acknowledged):
        due_rewards = set()
        for board in OPERATORS:
            scores = self._timed(board, [score for score in acknowledged if score.board == board])
            for region in REGIONS:
                own = [score for score in scores if region in (None, score.region)]
                for period in ("alltime", "weekly", "monthly"):
                    self._check_ranking(board, "top", own, region=region, period=period)
                by_day = {
                    day: [s for s in own if s.when[0].date().isoformat() == day] for day in (YESTERDAY, TODAY)
                }
                self._check_ranking(board, "top", by_day[TODAY], region=region, period="daily")
                past = {"region": region, "period": "daily", "periodKey": YESTERDAY}
                archive = self._check_ranking(board, "history", by_day[YESTERDAY], **past)
                due_rewards |= {(p, board, region, rank) for rank, p, _ in archive if rank <= REWARDED_RANKS}
        granted = [
            (player, reward["board"], reward.get("region"), reward["rank"])
            for player in {score.player for score in acknowledged}
            for reward in self._service.get(f"/api/v1/players/{player}/rewards").ok["rewards"]
        ]
        self._expect("rewards", "The rewards", sorted(granted, key=str), sorted(due_rewards, key=str))

    def check_contest(self, points, lineups):
        shown = self._service.get("/api/v3/scores/match/match").ok["players"]
        self._expect(
            "athletes",
            "The athletes' points",
            sorted((p["playerId"], p["points"]) for p in shown),
            sorted(points.items()),
        )
        totals = [model.Score(team, (sum(points[a] for a in own),), 0) for team, own in lineups.items()]
        expected = [(row.rank, row.player, row.values[0]) for row in model.ranking(totals, ties="shared")]
        entries = self._service.get("/api/v3/leaderboard/contest", limit=1000).ok["entries"]
        self._expect(
            "teams",
            "The contest",
            sorted((e["rank"], e["teamId"], e["score"]) for e in entries),
            sorted(expected),
        )

    def _timed(self, board, acknowledged):
        """Only the service knows the very moment at which it accepted a score. It must lie within the request."""
        by_player, scores = defaultdict(list), []
        for score in acknowledged:
            by_player[score.player].append(score)
        for player, own in by_player.items():
            trail = self._service.get(f"/api/v1/boards/{board}/players/{player}/submissions", limit=1000).ok
            counted = [entry for entry in trail["submissions"] if entry["status"] == "counted"]
            found, sent = (
                [(e["submissionId"], e["score"]) for e in counted],
                [(s.submission_id, s.score) for s in own],
            )
            self._expect("submissions", f"The ledger of {player} on {board}", sorted(found), sorted(sent))
            accepted = {
                entry["submissionId"]: datetime.fromisoformat(entry["acceptedAt"]) for entry in counted
            }
            for score in own:
                earliest, latest = to_datetime(score.first_tried_at), to_datetime(score.acknowledged_at)
                moment = accepted.get(score.submission_id, earliest)
                if not earliest <= moment <= latest:
                    self.problems.append(f"{score} was stamped {moment}, outside its request")
                scores.append(
                    model.Score(player, (score.score,), (moment, score.index_in_batch), score.region)
                )
        return scores

    def _check_ranking(self, board, route, scores, **query):
        expected = [
            (r.rank, r.player, r.values[0]) for r in model.ranking(scores, operator=board, ties=TIES[board])
        ]
        shown = []
        while page := rows(
            self._service.get(f"{API}/{route}", board=board, limit=1000, offset=len(shown), **query).ok
        ):
            shown += page
        self._expect(
            "archived entries" if route == "history" else "entries", f"{board} {query}", shown, expected
        )
        return expected

    def _expect(self, kind, what, found, expected):
        self.compared[kind] += len(expected)
        if found != expected:
            extra, missing = [x for x in found if x not in expected], [x for x in expected if x not in found]
            self.problems.append(
                f"{what}: has {extra[:3]}, lacks {missing[:3]} ({len(found)} for {len(expected)})"
            )
