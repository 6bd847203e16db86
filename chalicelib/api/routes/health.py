"""The health check."""

from chalicelib import __version__
from chalicelib.api import wire
from chalicelib.api.routing import Access, Call, Resource

resource = Resource("Service")


class Health(wire.Result):
    status: str
    version: str


@resource.route("GET", "/health", Access.PUBLIC)
def get_health(call: Call) -> Health:
    """200 once the service can rank; 503 while Redis is not answering."""
    call.services.redis.call("PING")
    return Health("ok", __version__)
