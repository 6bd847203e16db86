"""Runs the release's `rankline up`, and saves the folder that it leaves and the replies that it gave."""

import shutil

from tests.compatibility import fixture
from tests.compatibility.recorder.history import reward
from tests.support.local_stack import RunningStack
from tests.support.redis_server import RedisServer

# The folder keeps the clock as a distance from real time. This far ahead, the first day is over on any machine.
_LATER = "2100-01-01T12:00:00Z"


def record(redis_server, scratch):
    with RunningStack(scratch, "--workers", "1") as stack:
        http = stack.http
        settings = {"periods": ["daily"], "rewards": [reward("daily", [1, 1], 10)]}
        http.put("/api/v1/boards/default", json=settings).raise_for_status()
        http.put("/api/v1/players/ada", json={"playerName": "Ada"}).raise_for_status()
        key = http.post("/api/v1/keys", json={"role": "server"}).json()["key"]
        for player, score in {"ada": 30, "bo": 20, "cy": 10}.items():
            body = {"playerId": player, "score": score, "submissionId": "first"}
            http.post("/api/v1/leaderboard/scores", json=body).raise_for_status()
        day = http.get("/api/v1/leaderboard/top?period=daily").json()["periodKey"]
        stack.drain()
        stack.set_clock(_LATER)
        stack.drain()
        paths = [
            "/api/v1/boards",
            "/api/v1/keys",
            "/api/v1/players/ada/rewards",
            "/api/v1/boards/default/players/bo/submissions",
            "/api/v1/leaderboard/top",
            f"/api/v1/leaderboard/history?period=daily&periodKey={day}",
        ]
        replies = {path: http.get(path).raise_for_status().json() for path in paths}
        assert replies["/api/v1/players/ada/rewards"]["rewards"]
    assert stack.process.returncode == 0, stack.output

    # A newer Redis writes snapshots that an older one can't read, so the test makes its own from these keys.
    saved = RedisServer(stack.directory / "redis").start()
    try:
        fixture.write("local/redis.jsonl", fixture.dump_redis(saved.client))
    finally:
        saved.kill()
    folder = fixture.RELEASED / "local" / "state"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(stack.directory, folder, ignore=shutil.ignore_patterns("logs", "lock", "redis"))
    fixture.write("local/context.json", {"adminKey": stack.admin_key, "serverKey": key, "replies": replies})
