"""API Gateway's REST side: turns a request into a proxy event, and the function's result into a reply.

The app is called on the event loop itself. A process therefore runs one request at a time, as a Lambda function
does, and a request costs no hand-over between threads.
"""

import asyncio
import base64
import time
from typing import Any
from urllib.parse import unquote_plus

from chalice.app import Chalice

from chalicelib.api import wire
from chalicelib.api.cors import cors_headers
from chalicelib.api.failures import describe_failure
from chalicelib.errors import NotFound, TooLarge, quoted
from chalicelib.wiring.services import Services
from infra.local.asgi import Answer, ClientGone, Receive, Scope, Send, read_body, respond
from infra.local.controls import Controls
from infra.local.functions import GATEWAY_TIMEOUT_SECONDS, LambdaContext
from infra.local.route_tree import RouteTree

STAGE = "local"
# Lambda's limit on an event, and on a result.
MAX_PAYLOAD_BYTES = 6 * 1024 * 1024
# API Gateway's limit on the request line and the headers together.
MAX_HEAD_BYTES = 20 * 1024


class HttpGateway:
    def __init__(self, app: Chalice, services: Services, controls: Controls) -> None:
        self._app = app
        self._services = services
        self._controls = controls
        self._routes = RouteTree([*app.routes, *controls.routes])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        context = LambdaContext("api", GATEWAY_TIMEOUT_SECONDS)
        try:
            answer = await self._answer(scope, headers, receive, context)
        except ClientGone:
            return
        except Exception as error:  # noqa: BLE001 - the outermost edge: logged, and answered in our format
            answer = self._json(*describe_failure(error), headers, context)
        await respond(send, answer)

    async def _answer(
        self, scope: Scope, headers: dict[str, str], receive: Receive, context: LambdaContext
    ) -> Answer:
        method, path = scope["method"], scope["raw_path"].decode("latin-1")
        if len(path) + len(scope["query_string"]) + sum(map(len, headers.values())) > MAX_HEAD_BYTES:
            raise TooLarge(f"The URL and the headers may be at most {MAX_HEAD_BYTES} bytes together")
        found = self._routes.match(path)
        if found is None:
            raise NotFound(f"There is no route {quoted(path)}; /openapi.json lists them")
        resource, parameters = found
        is_control = resource in self._controls.routes
        methods = ("POST",) if is_control else self._app.routes[resource]
        if method not in methods:
            allowed = ", ".join(sorted(methods))
            refusal = wire.Problem("method_not_allowed", f"{resource} takes {allowed}, not {method}")
            return self._json(wire.ErrorResult(refusal), 405, {"Allow": allowed}, headers, context)
        has_body = "content-length" in headers or "transfer-encoding" in headers
        body = await read_body(receive, MAX_PAYLOAD_BYTES) if has_body else b""
        if is_control:
            result = await self._control(resource, headers, bytes(body), receive)
            return self._json(result, 200, {}, headers, context)

        query = parse_query(scope["query_string"].decode("latin-1"))
        event = {
            "resource": resource,
            "path": path,
            "httpMethod": method,
            "headers": headers,
            "queryStringParameters": {name: values[-1] for name, values in query.items()} or None,
            "multiValueQueryStringParameters": query or None,
            "pathParameters": parameters or None,
            "stageVariables": None,
            "body": body.decode(errors="surrogateescape") or None,
            "isBase64Encoded": False,
            "requestContext": {
                "resourcePath": resource,
                "httpMethod": method,
                "path": path,
                "stage": STAGE,
                "domainName": headers.get("host"),
                "requestId": context.aws_request_id,
                "requestTimeEpoch": time.time_ns() // 1_000_000,
                "identity": {"sourceIp": scope["client"] and scope["client"][0]},
            },
        }
        return _reply(self._app(event, context))

    async def _control(self, route: str, headers: dict[str, str], body: bytes, receive: Receive) -> Any:
        """Given up when the caller leaves, since a drain under steady traffic may never end."""
        self._services.authenticator.from_header(headers.get("authorization")).require_admin()
        work = asyncio.ensure_future(self._controls.routes[route](body))
        departure = asyncio.ensure_future(_disconnection(receive))
        try:
            await asyncio.wait((work, departure), return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientGone
            return work.result()
        finally:
            work.cancel()
            departure.cancel()

    def _json(
        self, body: Any, status: int, extra: dict[str, str], request: dict[str, str], context: LambdaContext
    ) -> Answer:
        headers = {
            "Content-Type": "application/json",
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "X-Request-Id": context.aws_request_id,
            **cors_headers(self._services.settings.cors_origins, request.get("origin")),
        }
        return Answer(status, headers | extra, wire.encode(body))


def parse_query(text: str) -> dict[str, list[str]]:
    """Bytes that are not UTF-8 are kept as surrogates, which the app refuses by name."""
    parameters: dict[str, list[str]] = {}
    for pair in filter(None, text.split("&")):
        name, _, value = pair.partition("=")
        parameters.setdefault(unquote_plus(name), []).append(unquote_plus(value, errors="surrogateescape"))
    return parameters


def _reply(result: dict[str, Any]) -> Answer:
    body = base64.b64decode(result["body"]) if result.get("isBase64Encoded") else result["body"].encode()
    if len(body) > MAX_PAYLOAD_BYTES:
        raise ValueError(f"Lambda would refuse this reply of {len(body)} bytes")
    headers = result["headers"]
    for name, values in result["multiValueHeaders"].items():
        headers[name] = ", ".join(values)
    return Answer(result["statusCode"], headers, body)


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
