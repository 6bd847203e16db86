"""One board of the in-process service, in the few words that tests need."""

from tests.support.service import segment

API = "/api/v1/leaderboard"


class Leaderboard:
    def __init__(self, service, name="game", **settings):
        self.service = service
        self.name = name
        self._played = 0
        self.path = f"/api/v1/boards/{segment(name)}"
        if service.services.settings.redis_cluster and settings.get("ties") != "dense":
            settings = {"shards": 16} | settings
        assert service.put(self.path, settings).status == 200

    def submit(self, player, score, **fields):
        options = {"token": fields.pop("token")} if "token" in fields else {}
        return self.service.post(
            f"{API}/scores", {"board": self.name, "playerId": player, "score": score, **fields}, **options
        )

    def play(self, scores, **fields):
        """`"A10 B-5"` submits 10 for A and then -5 for B."""
        for entry in scores.split():
            self._played += 1
            assert self.submit(entry[0], entry[1:], submissionId=f"s{self._played}", **fields).status == 200

    def batch(self, scores):
        return self.service.post(f"{API}/scores/batch", {"board": self.name, "scores": scores})

    def get(self, route, **query):
        self.service.clock.expire_caches()
        return self.service.get(f"{API}/{route}", board=self.name, **query)

    def top(self, **query):
        return rows(self.get("top", **query).ok)

    def rank(self, player, **query):
        return self.get(f"rank/{segment(player)}", **query)

    def around(self, player, **query):
        return rows(self.get(f"around/{segment(player)}", **query).ok)

    def trail(self, player):
        """Oldest first."""
        trail = self.service.get(f"{self.path}/players/{segment(player)}/submissions").ok["submissions"]
        return [(entry["score"], entry["status"], entry.get("reason")) for entry in reversed(trail)]

    def retract(self, player, submission_id):
        return self.service.delete(
            f"{self.path}/players/{segment(player)}/submissions/{segment(submission_id)}"
        )

    def rebuild(self):
        assert self.service.post(f"{self.path}/rebuild").status == 202
        self.service.drain()
        assert not self.service.get(f"{self.path}/state").ok["rebuilding"]

    def differences(self):
        found, cursor = [], None
        while True:
            page = self.service.post(f"{self.path}/verify", {"cursor": cursor}).ok
            found, cursor = found + page["differences"], page["nextCursor"]
            if cursor is None:
                return found

    def everywhere(self, region):
        """The top of all eight current rankings of a region's scores."""
        periods = ("alltime", "daily", "weekly", "monthly")
        return [self.top(period=period, region=scope) for scope in (None, region) for period in periods]


def rows(page):
    return [(entry["rank"], entry["playerId"], entry["score"]) for entry in page["entries"]]
