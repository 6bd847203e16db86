"""Posting to WebSockets through API Gateway's management API."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from chalicelib import telemetry
from chalicelib.errors import Unavailable
from chalicelib.live.frames import Delivery
from chalicelib.stores.aws import AwsClients, calling

# As many as a client's pool has connections.
_THREADS = 16
# No post starts later, so that one which then uses all its tries still ends within the function's time.
_PATIENCE_SECONDS = 10


class Sockets:
    def __init__(self, aws: AwsClients, management_url: str | None) -> None:
        self._aws = aws
        self._url = management_url

    def post(self, connection_id: str, frames: Sequence[bytes]) -> Delivery:
        return self._post(connection_id, frames, time.monotonic() + _PATIENCE_SECONDS)

    def post_all(self, posts: Sequence[tuple[str, Sequence[bytes]]]) -> list[Delivery]:
        """Side by side, so that a slow socket holds up one thread. Each one's frames go in order."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with ThreadPoolExecutor(_THREADS) as pool:
            deliveries = list(pool.map(lambda post: self._post(*post, deadline), posts))
        if failed := deliveries.count(Delivery.FAILED):
            telemetry.logger.warning("Some pushes failed", extra={"failed": failed, "of": len(posts)})
            telemetry.count("FailedPushes", failed)
        return deliveries

    def _post(self, connection_id: str, frames: Sequence[bytes], deadline: float) -> Delivery:
        if self._url is None:
            raise RuntimeError("Pushes need RANKLINE_SOCKET_MANAGEMENT_URL")
        client = self._aws.client("apigatewaymanagementapi", self._url)
        try:
            with calling("API Gateway"):
                for frame in frames:
                    if time.monotonic() > deadline:
                        return Delivery.FAILED
                    try:
                        client.post_to_connection(ConnectionId=connection_id, Data=frame)
                    except client.exceptions.GoneException:
                        return Delivery.GONE
        except Unavailable as outage:
            telemetry.logger.debug(outage.message, extra={"cause": repr(outage.__cause__)})
            return Delivery.FAILED
        return Delivery.SENT
