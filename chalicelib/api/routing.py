"""Turns a typed function into a Chalice view.

    @resource.route("PUT", "/api/v1/players/{player_id}", Access.TOKEN)
    def put_profile(call: Call, player_id: str, body: ProfileBody) -> ProfileResult: ...

The signature is the one description of a route: `body` and `query` are decoded to their annotations, other
parameters are ids from the path, and OpenAPI is generated from the same. Errors are mapped here, because
Chalice turns a view's exception into a 500 before any middleware sees it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Generic, TypeVar, get_type_hints
from urllib.parse import unquote

from chalice.app import Blueprint, Chalice, Request, Response

from chalicelib import telemetry
from chalicelib.api import wire
from chalicelib.api.cors import PREFLIGHT_HEADERS, cors_headers
from chalicelib.api.failures import describe_failure
from chalicelib.auth.models import Caller
from chalicelib.backends.aws import request_deadline
from chalicelib.errors import InvalidInput, TooLarge
from chalicelib.text import checked_id
from chalicelib.wiring.services import Services, current_services

MAX_BODY_BYTES = 4 * 1024 * 1024

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., Any])


class Access(Enum):
    """The least that a caller needs. A view adds what depends on the data, such as a private board."""

    PUBLIC = "anyone"
    TOKEN = "an API key or a player's token"
    SERVER = "an API key"
    ADMIN = "an admin key"


@dataclass(frozen=True, slots=True)
class Call:
    services: Services
    caller: Caller
    request: Request


@dataclass(frozen=True, slots=True)
class Reply(Generic[T]):
    """A result with its own status or headers. A `str` body is sent as it is."""

    body: T | str
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    access: Access
    view: Callable[..., Any]
    hints: dict[str, Any]
    statuses: tuple[int, ...]
    documented_body: Any
    media_type: str
    only_reads: bool


class Resource:
    def __init__(self, name: str) -> None:
        self.name = name
        self.routes: list[Route] = []
        self.blueprint = Blueprint(__name__)

    def route(
        self,
        method: str,
        path: str,
        access: Access,
        *,
        statuses: tuple[int, ...] = (200,),
        documented_body: Any = None,
        media_type: str = "application/json",
        only_reads: bool = False,
    ) -> Callable[[View], View]:
        """The first of `statuses` is sent unless the view returns a `Reply`.

        `documented_body` stands in OpenAPI for a batch, whose items are decoded one at a time.
        An admin route other than a GET goes in the admin log, unless it `only_reads`.
        """

        def register(view: View) -> View:
            hints = get_type_hints(view, include_extras=True)
            route = Route(
                method, path, access, view, hints, statuses, documented_body, media_type, only_reads
            )
            self.routes.append(route)

            def serve(**path_parameters: str) -> Response:
                return _serve(route, self.blueprint.current_request, path_parameters)

            # Any content type is read as JSON: curl's default should not be a 415.
            self.blueprint.route(path, methods=[method], name=view.__name__, content_types=[])(serve)
            return view

        return register


def mount(app: Chalice, resources: list[Resource]) -> None:
    def preflight(**_: str) -> Response:
        assert app.current_request is not None
        return Response("", {**_shared_headers(app.current_request), **PREFLIGHT_HEADERS}, 204)

    for resource in resources:
        app.register_blueprint(resource.blueprint)
    for path in list(app.routes):
        app.route(path, methods=["OPTIONS"], content_types=[])(preflight)


def wire_name(parameter: str) -> str:
    first, *rest = parameter.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _serve(route: Route, request: Request, path_parameters: dict[str, str]) -> Response:
    headers = {"Content-Type": route.media_type, "Cache-Control": "no-store", **_shared_headers(request)}
    with telemetry.invocation(headers["X-Request-Id"]), request_deadline():
        try:
            with telemetry.timed("QueryLatency", route.view.__name__):
                result = _call_view(route, request, path_parameters)
                reply = result if isinstance(result, Reply) else Reply(result, route.statuses[0])
                body = _as_text(reply.body)
        except Exception as error:  # noqa: BLE001 - the outermost edge: logged, and answered in our format
            reply = Reply(*describe_failure(error))
            body = _as_text(reply.body)
            headers["Content-Type"] = "application/json"
    return Response(body, {**headers, **reply.headers}, reply.status)


def _call_view(route: Route, request: Request, path_parameters: dict[str, str]) -> Any:
    services = current_services()
    caller = services.authenticator.from_header(request.headers.get("authorization"))
    if route.access is Access.ADMIN:
        caller.require_admin()
    elif route.access is Access.SERVER:
        caller.require_key()
    elif route.access is Access.TOKEN:
        caller.require_token()

    arguments: dict[str, Any] = {name: _path_id(name, value) for name, value in path_parameters.items()}
    if "query" in route.hints:
        arguments["query"] = wire.decode_query(dict(request.query_params or {}), route.hints["query"])
    if "body" in route.hints:
        most_values = wire.MAX_VALUES_IN_BATCH if route.documented_body else wire.MAX_VALUES
        arguments["body"] = wire.decode(_body_bytes(request), route.hints["body"], most_values)
    call = Call(services, caller, request)
    if route.access is not Access.ADMIN or route.method == "GET" or route.only_reads:
        return route.view(call, **arguments)
    action, targets = (
        wire_name(route.view.__name__),
        {wire_name(name): arguments[name] for name in path_parameters},
    )
    with services.admin_actions.logged(caller, action, targets, _body_bytes(request)):
        return route.view(call, **arguments)


def _path_id(name: str, encoded: str) -> str:
    """API Gateway leaves path parameters percent-encoded."""
    try:
        return checked_id(unquote(encoded, errors="strict"), wire_name(name))
    except UnicodeError:
        raise InvalidInput(f"{wire_name(name)} is not valid UTF-8", field=wire_name(name)) from None


def _body_bytes(request: Request) -> bytes:
    """Raw, because Chalice's `json_body` would turn exact numbers into floats."""
    try:
        raw = request.raw_body
    except UnicodeError:
        raise InvalidInput("The body is not valid UTF-8") from None
    if len(raw) > MAX_BODY_BYTES:
        raise TooLarge(f"The body may be at most {MAX_BODY_BYTES} bytes")
    assert isinstance(raw, bytes)
    return raw.removeprefix(b"\xef\xbb\xbf") or b"{}"


def _as_text(body: Any) -> str:
    if body is None:
        return ""
    return body if isinstance(body, str) else wire.encode(body).decode()


def _shared_headers(request: Request) -> dict[str, str]:
    headers = cors_headers(current_services().settings.cors_origins, request.headers.get("origin"))
    headers["X-Request-Id"] = request.context.get("requestId", "")
    headers["X-Content-Type-Options"] = "nosniff"
    return headers
