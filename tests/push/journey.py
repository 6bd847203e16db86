"""A check with real sockets, shared by the tests of the local stack and of a deployment."""

import random

from tests.push.clients import RealSocket

API = "/api/v1/leaderboard"


def follow_a_board_to_its_end(http, batches):
    """One client subscribes by its URL, the other by a message with a token. Both must end equal to `GET /top`."""
    http.put("/api/v1/boards/followed", json={"operator": "latest"}).raise_for_status()
    url = http.get("/api/v1/info").json()["socketUrl"]
    token = http.post("/api/v1/tokens", json={"playerId": "last"}).json()["token"]
    with RealSocket(f"{url}?board=followed&period=monthly") as by_url, RealSocket(url) as by_message:
        by_message.send(action="subscribe", board="followed", period="monthly", token=token)
        assert [socket.next_message()["type"] for socket in (by_url, by_message)] == ["snapshot"] * 2

        chance = random.Random(6)
        for _ in range(batches):
            scores = [{"playerId": f"p{n}", "score": chance.randrange(1000)} for n in range(120)]
            http.post(f"{API}/scores/batch", json={"board": "followed", "scores": scores}).raise_for_status()
        http.post(f"{API}/scores", json={"board": "followed", "playerId": "last", "score": 1000})

        # The all-time ranking has every score by now; the monthly one gets them from the fan-out.
        final = http.get(f"{API}/top", params={"board": "followed"}).json()["entries"]
        assert len(final) == 100 and final[0]["playerId"] == "last"
        for socket in (by_url, by_message):
            socket.until(lambda socket=socket: socket.latest["entries"] == final)
            assert socket.latest["type"] == "rank_update"
        by_message.until(lambda: any(message["type"] == "own_rank" for message in by_message.messages))
        monthly = http.get(f"{API}/top", params={"board": "followed", "period": "monthly"}).json()
        assert by_url.latest["entries"] == monthly["entries"]
