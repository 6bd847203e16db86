"""The current `rankline up` opens a folder that the release saved."""

import shutil

from tests.compatibility import fixture
from tests.compatibility.replies import differences
from tests.support.local_stack import RunningStack
from tests.support.redis_server import RedisServer


def save_snapshot(directory):
    directory.mkdir()
    server = RedisServer(directory).start()
    try:
        fixture.load_redis(server.client, fixture.read("local/redis.jsonl"))
        server.client.save()
    finally:
        server.kill()


def test_a_saved_stack_goes_on_where_it_stopped(tmp_path):
    released = fixture.read("local/context.json")
    stack = RunningStack(tmp_path, "--workers", "1")
    shutil.copytree(fixture.RELEASED / "local" / "state", stack.directory)
    save_snapshot(stack.directory / "redis")

    with stack:
        http = stack.http
        assert stack.admin_key == released["adminKey"]
        assert http.get("/api/v1/info").json()["now"] > "2099"  # The release's clock had been moved to 2100.
        replies = {path: http.get(path).json() for path in released["replies"]}
        assert differences(released["replies"], replies) == []

        server_key = {"Authorization": f"Bearer {released['serverKey']}"}
        score = {"playerId": "cy", "score": 25}
        assert http.post("/api/v1/leaderboard/scores", json=score, headers=server_key).json()["rank"] == 2
        assert http.delete("/api/v1/boards/default/players/ada/submissions/first").status_code == 200
        stack.drain()
        top = http.get("/api/v1/leaderboard/top").json()["entries"]
        assert [(entry["playerId"], entry["score"]) for entry in top] == [("cy", 25), ("bo", 20)]
