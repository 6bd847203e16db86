"""The service itself: whether it is ready, and what it offers."""

from functools import cache
from typing import Any

from chalicelib import __version__
from chalicelib.api import wire
from chalicelib.api.openapi import openapi_document
from chalicelib.api.routes import all_resources
from chalicelib.api.routing import Access, Call, Reply, Resource

resource = Resource("Service")


class Health(wire.Result):
    status: str
    version: str


@resource.route("GET", "/health", Access.PUBLIC)
def get_health(call: Call) -> Health:
    """200 once the service can rank; 503 while Redis is not answering."""
    call.services.redis.call("PING")
    return Health("ok", __version__)


@resource.route("GET", "/openapi.json", Access.PUBLIC)
def get_openapi(call: Call) -> Reply[dict[str, Any]]:
    """This document."""
    return Reply(_document())


@cache
def _document() -> str:
    return wire.encode(openapi_document(all_resources())).decode()
