"""A test client for the fantasy API. Every call goes through HTTP."""

from itertools import count

from chalicelib.backends.queues import Queue

V3 = "/api/v3"
SIDE = [f"p{number}" for number in range(11)]

_event_numbers = count()


def stat(player, amount, name="points", **fields):
    return {
        "eventId": f"e{next(_event_numbers)}",
        "type": name,
        "playerId": player,
        "amount": amount,
    } | fields


def ball(runs=0, *, batter="p0", bowler="p1", over=0, extras=None, wickets=(), **fields):
    extra_runs = sum((extras or {}).values())
    delivery = {
        "batter": batter,
        "bowler": bowler,
        "non_striker": "p2",
        "runs": {"batter": runs, "extras": extra_runs, "total": runs + extra_runs},
        "extras": extras or {},
        "wickets": list(wickets),
    }
    return {"eventId": f"e{next(_event_numbers)}", "innings": 1, "over": over, "delivery": delivery} | fields


def team(name, players, **fields):
    return {"teamId": name, "userId": f"user-{name}", "players": list(players)} | fields


def prizes(*amounts):
    return [{"ranks": [place, place], "amount": amount} for place, amount in enumerate(amounts, 1)]


class Game:
    """The match is "m" and the contest "c", unless a call says otherwise."""

    def __init__(self, service):
        self.service = service

    @property
    def fantasy(self):
        return self.service.services.fantasy

    def match(self, rule_set="points", players="ABC", match="m"):
        listed = [player if isinstance(player, dict) else {"playerId": player} for player in players]
        return self.service.put(f"{V3}/matches/{match}", {"ruleSet": rule_set, "players": listed}).ok

    def post(self, *events, match="m"):
        answer = self.service.post(f"{V3}/matches/{match}/events", {"events": events})
        assert answer.status == 202, answer.text
        return answer.json

    def play(self, *events, match="m"):
        assert self.post(*events, match=match)["rejected"] == []
        self.score()

    def score(self):
        self.service.drain(Queue.FEED, Queue.TASKS, Queue.BULK)

    def finish(self, match="m"):
        assert self.service.post(f"{V3}/matches/{match}/finish").ok["finished"]
        self.score()

    def contest(self, teams=(), *, contest="c", matches=("m",), lock=True, **terms):
        assert self.service.put(f"{V3}/contests/{contest}", {"matchIds": matches, **terms}).ok
        assert self.enter(*teams, contest=contest).ok["rejected"] == []
        if lock:
            assert self.act("lock", contest).ok

    def solo_contest(self, players="ABC", **options):
        """Each team is named after its one player."""
        self.match(players=players)
        self.contest([team(player, [player]) for player in players], **options)

    def enter(self, *teams, contest="c", **options):
        return self.service.post(f"{V3}/contests/{contest}/teams", {"teams": teams}, **options)

    def act(self, action, contest="c", **body):
        return self.service.post(f"{V3}/contests/{contest}/{action}", body)

    def correct(self, correction="fix", match="m", **fields):
        body = {"correctionId": correction, "matchId": match, "reason": "Seen on the replay"} | fields
        answer = self.service.post(f"{V3}/scores/correct", body)
        self.score()
        return answer

    def players(self, match="m", **query):
        listed = self.service.get(f"{V3}/scores/match/{match}", token=None, **query).ok["players"]
        return {player["playerId"]: player for player in listed}

    def points(self, player, match="m"):
        return self.service.get(f"{V3}/scores/player/{player}", token=None, matchId=match).ok["points"]

    def breakdown(self, player):
        return {line["rule"]: line["points"] for line in self.players()[player]["breakdown"]}

    def page(self, contest="c", **query):
        return self.service.get(f"{V3}/leaderboard/{contest}", token=None, **query)

    def table(self, contest="c", **query):
        return [(e["rank"], e["teamId"], e["score"]) for e in self.page(contest, **query).ok["entries"]]

    def winnings(self, contest="c"):
        return {e["teamId"]: e["prize"] for e in self.page(contest).ok["entries"] if "prize" in e}

    def rank(self, name, contest="c", **options):
        return self.service.get(f"{V3}/leaderboard/{contest}/rank/{name}", **options)

    def team(self, name, contest="c", **options):
        return self.service.get(f"{V3}/scores/team/{name}", contestId=contest, **options)
