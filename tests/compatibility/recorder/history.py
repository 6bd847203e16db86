"""Two days in the life of a deployment, which end with work of every kind left undone.

Board      What it is for
arcade     best; regions, subscores, archives, amendments, rewards, bans, erasure, friends, a dead letter
coins      sum; shards, seasons by cron; readable, with a rebuild half done
laps       latest; private, tickets, an hourly limit, seasons ended by hand
deep       a tail
guarded    held scores; lost by Redis, with scores put off until its rebuild ends
islands    a day that has ended, with its archives begun
cup        ends ten minutes after the data is saved, and gets no more scores
default    its day ends at midnight, and it gets no more scores
gone       deleted, and not purged yet
dropped    deleted, and partly purged
"""

import json
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from unittest.mock import patch

from chalicelib.boards.closing.messages import CloseBoard
from chalicelib.boards.tail.part import Part
from chalicelib.errors import Unavailable
from chalicelib.jobs.tail import _call_keepers
from chalicelib.messages import Queue
from chalicelib.players.player import player_digest, spread
from chalicelib.stores import ledger, players
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.closing import Periods
from chalicelib.wiring.fantasy import Fantasy
from chalicelib.wiring.friends import Friendships
from chalicelib.wiring.listeners import Listeners
from chalicelib.wiring.moderation import Moderation
from tests.fantasy.game import Game, ball, prizes, stat, team
from tests.support.leaderboard import Leaderboard
from tests.support.service import segment
from tests.support.staging import Crash

V1 = "/api/v1"
ODD_ID = "zoë/{1}: 100%"
# PyJWT checks expiry against the machine's date, so the token is minted as if in the far future.
_TOKEN_SECONDS_AHEAD = 500 * 365 * 24 * 3600


def reward(period, ranks, value, **fields):
    return {"period": period, "ranks": ranks, "type": "currency", "value": value, **fields}


def kind_of(body):
    return json.loads(body)["type"]


@contextmanager
def dying_at(owner, method):
    """The function's process ends when it calls this method."""
    with patch.object(owner, method, side_effect=Crash):
        try:
            yield
        except Crash:
            return
    raise AssertionError(f"{method} was never called")


class History:
    """After `play`: `messages` are those in flight, and `tokens` and `ticket` are what clients hold."""

    def __init__(self, deployment):
        deployment.set_date("2026-03-19T12:30:00Z")
        self.deployment = deployment
        self.service = service = deployment.service
        self.boards = service.services.area(Boards)
        self.periods = service.services.area(Periods)
        self.moderation = service.services.area(Moderation)
        self.game = Game(service)
        self.messages = []
        self.tokens = {}
        self._delivered = {}

    def play(self):
        deliver = self.service.deliver

        def noting(queue, bodies):
            for body in bodies:
                self._delivered.setdefault(kind_of(body), {"queue": str(queue), "body": body})
            return deliver(queue, bodies)

        self.create_boards()
        # With no buffer in Redis, three players give the boards that will be deleted a tail.
        small = {self.boards.catalog.get(name).live for name in ("gone", "dropped")}
        usual = Part.buffer.fget
        buffer = property(lambda part: 0 if part.layout in small else usual(part))
        with patch.object(self.service, "deliver", noting), patch.object(Part, "buffer", buffer):
            self.create_players()
            self.first_day()
            self.move_to("2026-03-20T11:30:00Z")
            self.second_day()
            self.hold_scores()
            self.play_fantasy()
            self.open_sockets()
            self.move_to("2026-03-20T11:59:00Z")
        self.deployment.wait(150)
        self.leave_tasks_in_flight()
        self.leave_closing_undone()
        self.leave_deletions_undone()
        self.leave_rebuilds_undone()
        self.leave_fantasy_undone()
        self.leave_changes_undone(banned="hal", retracted="ivy", follower="bo", renamed="bo")
        self.leave_player_copy_undone()
        self.leave_scores_in_flight()
        # SQS may deliver any message twice. That gives one in flight of each remaining type.
        in_flight = {kind_of(message["body"]) for message in self.messages}
        self.messages += [message for kind, message in self._delivered.items() if kind not in in_flight]

    def create_boards(self):
        def board(name, periods=(), **settings):
            return Leaderboard(self.service, name, periods=periods, **settings)

        daily_prize = [reward("daily", [1, 1], 10)]
        self.arcade = board(
            "arcade",
            ["daily", "weekly"],
            subscores=[{"name": "seconds", "order": "asc"}],
            regions=[{"code": "eu"}, {"code": "us", "timezone": "America/New_York"}],
            writers="players",
            archiveDepth=6,
            rewards=[
                reward("daily", [1, 3], 100),
                {"period": "daily", "scope": "region", "topPercent": 50, "type": "badge", "value": {"a": 1}},
            ],
        )
        self.coins = board(
            "coins", ["season"], operator="sum", ties="shared", decimals=2, shards=2, seasonCron="0 0 * * 1"
        )
        self.laps = board(
            "laps",
            ["season"],
            operator="latest",
            order="asc",
            ties="dense",
            decimals=3,
            private=True,
            graceSeconds=0,
            antiCheat={"minScore": 10, "maxPerHour": 5, "tickets": {"maxSeconds": 86400}},
        )
        self.deep = board("deep", hotLimit=1)
        self.guarded = board("guarded", antiCheat={"maxJump": 100})
        self.islands = board(
            "islands",
            ["daily"],
            timezone="Pacific/Fiji",
            rewards=[*daily_prize, reward("daily", [1, 1], 5, scope="region")],
        )
        self.cup = board("cup", endsAt="2026-03-20T12:12:00Z", rewards=[reward("alltime", [1, 2], 500)])
        self.default = board("default", ["daily"], rewards=daily_prize)
        self.gone = board("gone", ["daily"], hotLimit=1, rewards=daily_prize)
        self.dropped = board("dropped", ["daily"], hotLimit=1)

    def create_players(self):
        service = self.service
        for player, region in {"ada": "eu", "bo": "eu", "cy": "us", "di": "eu", "eve": "eu"}.items():
            profile = {"playerName": player.title(), "country": "FR", "region": region}
            assert service.put(f"{V1}/players/{player}", profile).ok
        avatar = {"playerName": "Zoë 🎮", "avatarUrl": "https://example.com/zoe.png"}
        assert service.put(f"{V1}/players/{segment(ODD_ID)}", avatar).ok
        assert service.put(f"{V1}/players/ada/friends", {"friends": ["bo", "cy", "eve", "unseen"]}).ok
        # A list too long for one item is stored in parts. Small limits keep the fixture small.
        with (
            patch("chalicelib.stores.friends.PART_BYTES", 8),
            patch("chalicelib.stores.blobs.PART_BYTES", 16),
        ):
            assert service.put(f"{V1}/players/di/friends", {"friends": ["ada", "bo", ODD_ID]}).ok

        self.tokens["server"] = service.post(f"{V1}/keys", {"role": "server", "name": "game"}).ok["key"]
        self.tokens["second admin"] = service.key("admin")
        revoked = service.post(f"{V1}/keys", {"role": "server"}).ok
        assert service.delete(f"{V1}/keys/{revoked['keyId']}").ok
        self.tokens["revoked"] = revoked["key"]
        with patch.object(service.clock, "wall", lambda: _TOKEN_SECONDS_AHEAD * 10**6):
            self.tokens["ada"] = service.token("ada")

    def first_day(self):
        self.score(self.arcade, "a1", ada=500, bo=400, cy=300, di=200, eve=450, fay=100)
        self.score(self.arcade, "a1", **{ODD_ID: 50})
        self.score(self.coins, "c1", ada="10.25", bo="10.25", cy=3, whale="90071992547409.93")
        self.lap("ada", "61.5")
        self.lap("bo", "61.5")
        self.lap("cy", 70)
        self.score(self.deep, "d1", **{f"p{n:02d}": n * 10 for n in range(1, 23)})
        self.score(self.gone, "g1", gus=3, gil=2, guy=1)
        self.score(self.dropped, "g1", gus=3, gil=2, guy=1)
        self.score(self.islands, "i1", region="north", kai=30, lea=20)
        self.score(self.islands, "i1", region="south", moe=25, ned=5)
        self.score(self.cup, "u1", uma=9, val=8, wes=7)
        self.next_minute()
        assert self.service.post(f"{self.laps.path}/seasons/1/end").ok
        self.next_minute()
        self.score(self.arcade, "late", di=420)
        self.messages += [{"queue": "scores-dead", "body": body} for body in self.service.take(Queue.SCORES)]

    def second_day(self):
        service = self.service
        self.score(self.arcade, "a2", ada=300, bo=600, cy=350, di=430, fay=90, gia=700, hal=650)
        self.score(self.arcade, "a2", ivy=640, jo=630, kim=620)
        assert self.arcade.submit("ada", 510, subscores=[7], metadata={"level": 3}, submissionId="a3").ok
        assert self.arcade.submit("bo", 5, subscores=[7]).ok  # The service makes its id.
        self.score(self.coins, "c2", ada="-0.25", cy=7, **dict.fromkeys(self._sharing_a_partition(), 1))
        self.lap("ada", "65.25")
        self.lap("cy", "59.999")
        assert self.laps.submit("cy", 1, submissionId="refused").status == 422
        self.score(self.deep, "d2", p02=215, p03=35)
        self.score(self.default, "n1", nia=2, oli=1)
        service.drain()

        assert self.arcade.retract("fay", "a1").ok  # Amends yesterday's archive.
        assert self.arcade.retract("bo", "a1").ok
        assert self.gone.retract("guy", "g1").ok
        assert service.put(f"{V1}/players/gia/ban", {"reason": "Aimbot"}).ok
        assert service.delete(f"{V1}/players/eve").ok
        won = service.get(f"{V1}/players/ada/rewards").ok["rewards"]
        claim = (
            f"{V1}/players/ada/rewards/{next(r for r in won if r['type'] == 'currency')['rewardId']}/claim"
        )
        assert service.post(claim, {"claimId": "order-1"}).ok
        self.ticket = self._ticket("bo")
        service.drain()

    def hold_scores(self):
        """A jump is held, and not refused, if it came while the board was being rebuilt."""
        self.score(self.guarded, "h1", pam=10, quin=20, rex=30, sue=40)
        self.service.drain()
        self._lose_from_redis(self.guarded)
        self.score(self.guarded, "h2", pam=5000, quin=6000, rex=7000)
        self.next_minute()
        self.next_minute()
        assert self.service.post(f"{self.guarded.path}/players/quin/submissions/h2/approve", {}).ok
        assert self.service.post(
            f"{self.guarded.path}/players/rex/submissions/h2/reject", {"reason": "No"}
        ).ok
        assert self.service.post(f"{V1}/operations/rebuild-players").ok
        self.service.drain()

    def play_fantasy(self):
        game, service = self.game, self.service
        for points in (4, 5):
            rule_set = {
                "stats": ["goals"],
                "rules": [{"name": "goal", "kind": "per", "stat": "goals", "points": points}],
            }
            assert service.put("/api/v3/rulesets/goals", rule_set).ok
        teams = [team("t1", "AB", userId="ada"), team("t2", "BC"), team("t3", "AC")]

        game.match("goals", match="played")
        game.contest(teams, contest="final", matches=["played"], prizes=prizes(1000, 500), name="The final")
        game.contest(teams, contest="finalizing", matches=["played"], prizes=prizes(70))
        game.contest(teams[:1], contest="void", matches=["played"])
        game.play(stat("A", 2, "goals", eventId="e1"), stat("C", 1, "goals", eventId="e2"), match="played")
        assert game.correct("fix", "played", playerId="B", adjustment=1).ok
        game.finish("played")
        for action in ("finalize", "reopen", "finalize"):
            assert game.act(action, "final").ok
        assert game.act("void", "void", reason="Rain").ok

        game.match(match="playing")
        game.contest(teams, contest="live", matches=["playing"], prizes=prizes(300))
        game.play(stat("A", "1.5", eventId="e1"), stat("B", 4, eventId="e2"), match="playing")
        game.play(stat("B", 3, eventId="e2", revision=1), match="playing")
        assert service.post("/api/v3/matches/playing/replay").ok
        assert service.post("/api/v3/contests/live/rebuild").ok

        game.match(match="upcoming")
        for contest in ("open", "locking", "queued"):
            game.contest(teams[:2], contest=contest, matches=["upcoming"], lock=False)

        roles = {"p0": "BAT", "p1": "BOWL", "p2": "BAT"}
        game.match("cricket-t20-2021", [{"playerId": p, "role": r} for p, r in roles.items()], "cricket")
        game.play(ball(4, eventId="b1"), match="cricket")
        # No message about the match in play may be left, so the one that repeats is about another.
        self._delivered.pop("fantasy.check", None)
        self._delivered.pop("fantasy.rebuild", None)
        assert service.post("/api/v3/contests/final/rebuild").ok
        service.drain()

    def open_sockets(self):
        sockets = self.deployment.sockets
        assert sockets.connect("public", board="arcade", period="daily", limit="3") == 200
        for connection, fields in {"player": {"board": "arcade"}, "owner": {"contestId": "live"}}.items():
            assert sockets.connect(connection) == 200
            own_team = {"teamId": "t1"} if connection == "owner" else {}
            sockets.send(connection, action="subscribe", token=self.tokens["ada"], **fields, **own_team)
        self.service.drain()

    def leave_tasks_in_flight(self):
        self.leave_changes_undone(banned="jo", retracted="kim", follower="cy", renamed="cy")
        self.deployment.wait(31)
        self.boards.chores.send_due()
        self.keep_messages()
        assert self.arcade.retract("cy", "a1").ok
        with patch("chalicelib.fantasy.contests.workflow.Workflow._is_quick", return_value=False):
            assert self.game.act("lock", "queued").ok
        self.game.post(ball(6, eventId="b2"), match="cricket")
        self.keep_messages()

    def leave_closing_undone(self):
        service = self.service
        assert service.post(f"{self.laps.path}/seasons/2/end").ok
        self.deployment.wait(2)
        self._close(self.laps)
        service.drain(Queue.TASKS)
        self.lap("bo", 58)
        service.drain(Queue.SCORES)

        # One ranking has its record and no entries, one has its winners and has not paid, one is not begun.
        self._close(self.islands)
        first, second, _ = service.take(Queue.TASKS)
        closing = self.periods.closing._ranking_closing
        with dying_at(closing._archiving, "write_piece"):
            service.deliver(Queue.TASKS, [first])
        with dying_at(closing._granting, "pay_next_page"):
            service.deliver(Queue.TASKS, [second])
        assert self.islands.retract("ned", "i1").ok
        with patch("chalicelib.boards.closing.amending._WAIT_SECONDS", ()):
            service.drain(Queue.TASKS)

    def leave_deletions_undone(self):
        assert self.service.delete(self.gone.path).ok
        self.lose_messages()
        assert self.service.delete(self.dropped.path).ok
        with (
            patch("chalicelib.boards.closing.sweeping._TASK_TIME", -(10**6)),
            patch("chalicelib.boards.tail.purging._TASK_TIME", -(10**6)),
        ):
            while bodies := self.service.take(Queue.TASKS):
                self.messages += [{"queue": "tasks", "body": body} for body in bodies]  # To come twice.
                assert self.service.deliver(Queue.TASKS, bodies) == []

    def leave_rebuilds_undone(self):
        service, rebuilding = self.service, self.boards.rebuilding
        assert service.post(f"{self.coins.path}/rebuild").status == 202
        pieces = service.take(Queue.TASKS)
        crowded = spread(player_digest(self._sharing_a_partition()[0]), ledger.PARTITIONS) % len(pieces)
        stopped = next(body for body in pieces if json.loads(body)["piece"] == crowded)
        assert service.deliver(Queue.TASKS, [body for body in pieces if body != stopped][:3]) == []
        step = rebuilding._step

        def dying_inside_a_partition(board, layout, partition, after):
            if after is not None:
                raise Crash
            return step(board, layout, partition, after)

        with (
            patch("chalicelib.boards.rebuilding.ITEMS_PER_STEP", 1),
            patch("chalicelib.boards.rebuilding._REPORT_EVERY", -1),
            dying_at(rebuilding, "_step"),
        ):
            rebuilding._step.side_effect = dying_inside_a_partition
            service.deliver(Queue.TASKS, [stopped])

        self._lose_from_redis(self.guarded)
        assert service.post(f"{self.guarded.path}/rebuild").status == 202
        self.lose_messages()
        self.score(self.guarded, "h3", pam=60, sue=9000)
        service.drain(Queue.SCORES)

    def leave_fantasy_undone(self):
        fantasy = self.service.services.area(Fantasy)
        with dying_at(fantasy.workflow._locking, "pack"):
            self.game.act("lock", "locking")
        with dying_at(fantasy.workflow._settling, "freeze"):
            self.game.act("finalize", "finalizing")
        with dying_at(fantasy.entries._writers, "remove"):
            self.game.enter(team("t4", "A"), contest="open")
        self.game.play(stat("A", 1, eventId="e4"), match="playing")
        self.game.post(stat("C", 10, eventId="e3"), match="playing")
        self.lose_messages()

    def leave_changes_undone(self, *, banned, retracted, follower, renamed):
        """Each request dies after storing its task and its change, and before Redis or an index shows it."""
        service = self.service
        with dying_at(self.moderation.sanctions, "_erase_elsewhere"):
            service.put(f"{V1}/players/{banned}/ban", {})
        with dying_at(self.moderation.reviewing, "recompute"):
            self.arcade.retract(retracted, "a2")
        with dying_at(service.services.area(Friendships).friends, "index"):
            service.put(f"{V1}/players/{follower}/friends", {"friends": ["ada", "leaver"]})
        with dying_at(self.boards.players, "_copy"):
            service.patch(f"{V1}/players/{renamed}", {"playerName": f"{renamed.title()} the Second"})
        publishing = service.services.area(Listeners).publishing
        with patch.object(publishing._topic, "publish", side_effect=Unavailable("SNS is not answering")):
            self.score(self.deep, "while-sns-was-down", **{f"friend-of-{follower}": 1})
            service.drain(Queue.SCORES)
        publishing._resting_until = 0

    def leave_player_copy_undone(self):
        """Redis loses two partitions. One copy dies with its lease held; the other runs out of time."""
        for player in ("di", ODD_ID):
            digest = player_digest(player)
            assert self.deployment.redis.delete(
                players._copy_key(digest), players._beat_key(spread(digest, players.PARTITIONS))
            )
            self.keep_messages()
            self.boards.directory.check_copy()
            [task] = self.service.take(Queue.TASKS)
        with patch("chalicelib.players.directory._TASK_SECONDS", -1):
            assert self.service.deliver(Queue.TASKS, [task]) == []

    def leave_scores_in_flight(self):
        self.score(self.deep, "d3", p01=300, p23=45)
        self.service.drain(Queue.SCORES)
        _call_keepers(self.service.services)
        self.score(self.arcade, "queued", cy=520)
        self.score(self.coins, "queued", bo="1.50")
        self.keep_messages()

    def score(self, board, submission_id, region=None, **scores):
        fields = {"submissionId": submission_id}
        fields |= {"region": region} if region else {}
        fields |= {"subscores": [9]} if board is self.arcade else {}
        batch = [{"playerId": player, "score": score, **fields} for player, score in scores.items()]
        assert board.batch(batch).ok["rejected"] == []

    def lap(self, player, seconds):
        assert self.laps.submit(player, seconds, ticket=self._ticket(player)).ok

    def next_minute(self):
        self.service.drain()
        self.deployment.run_schedule()

    def move_to(self, moment):
        self.service.drain()
        self.deployment.wait(int(datetime.fromisoformat(moment).timestamp() - self.service.clock.now() / 1e6))
        self.service.run_schedules()
        self.service.drain()

    def keep_messages(self):
        self.messages += [{"queue": str(q), "body": body} for q in Queue for body in self.service.take(q)]

    def lose_messages(self):
        assert self.service.take(Queue.TASKS) + self.service.take(Queue.FEED)

    def _ticket(self, player):
        return self.service.post(f"{V1}/leaderboard/tickets", {"board": "laps", "playerId": player}).ok[
            "ticket"
        ]

    def _close(self, board):
        self.periods.closing.close_board(CloseBoard(board.name, self.boards.catalog.get(board.name).uid))

    def _lose_from_redis(self, board):
        generation = self.boards.catalog.get(board.name).live.generation
        assert self.deployment.redis.delete(*self.deployment.redis.keys(f"*{{{generation}:*"))

    def _sharing_a_partition(self):
        """Two players between whom a rebuild can stop."""
        seen = {}
        for number in count():
            player = f"miner{number}"
            other = seen.setdefault(spread(player_digest(player), ledger.PARTITIONS), player)
            if other != player:
                return other, player
        raise AssertionError
