"""The OpenAPI document, generated from the routes' own types."""

import inspect
import re
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from chalicelib import __version__
from chalicelib.api import wire
from chalicelib.api.failures import STATUSES
from chalicelib.api.routing import Access, Reply, Resource, Route, wire_name
from chalicelib.text import MAX_ID_BYTES

_PATH_PARAMETER = re.compile(r"\{(\w+)\}")
_ERROR = {"$ref": "#/components/responses/Error"}


def openapi_document(resources: list[Resource]) -> dict[str, Any]:
    routes = [(resource.name, route) for resource in resources for route in resource.routes]
    shapes = [
        shape for _, r in routes for shape in (_body(r), r.hints.get("query"), *_results(r).values()) if shape
    ]
    shapes.append(wire.ErrorResult)
    found, components = wire.schemas(shapes)
    schema_of = dict(zip(shapes, found, strict=True))

    paths: dict[str, dict[str, Any]] = {}
    for tag, route in routes:
        path = _PATH_PARAMETER.sub(lambda match: f"{{{wire_name(match[1])}}}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _operation(tag, route, schema_of, components)
    error = {
        "description": "A refusal",
        "content": {"application/json": {"schema": schema_of[wire.ErrorResult]}},
    }
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Rankline",
            "version": __version__,
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        # Relative, so that it holds under an API Gateway stage and a custom domain alike.
        "servers": [{"url": "."}],
        "paths": paths,
        "components": {
            "schemas": components,
            "responses": {"Error": error},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(
    tag: str, route: Route, schema_of: dict[Any, Any], components: dict[str, Any]
) -> dict[str, Any]:
    summary, _, details = (inspect.getdoc(route.view) or "").partition("\n\n")
    successes = {
        str(status): {"description": "Accepted" if status == 202 else "Done"}
        | ({"content": {route.media_type: {"schema": schema_of[result]}}} if result else {})
        for status, result in _results(route).items()
    }
    operation = {
        "operationId": wire_name(route.view.__name__),
        "tags": [tag],
        "summary": summary,
        "description": f"{details}\n\nFor {route.access.value}.".strip(),
        "security": [{}, {"bearer": []}] if route.access is Access.PUBLIC else [{"bearer": []}],
        "parameters": _path_parameters(route),
        "responses": successes
        | {str(status): _ERROR for status in STATUSES.values() if status not in route.statuses},
    }
    if query := route.hints.get("query"):
        operation["parameters"] = _path_parameters(route) + _query_parameters(schema_of[query], components)
    if body := _body(route):
        operation["requestBody"] = {"content": {"application/json": {"schema": schema_of[body]}}}
    return operation


def _path_parameters(route: Route) -> list[dict[str, Any]]:
    schema = {"type": "string", "minLength": 1, "maxLength": MAX_ID_BYTES}
    names = _PATH_PARAMETER.findall(route.path)
    return [{"name": wire_name(name), "in": "path", "required": True, "schema": schema} for name in names]


def _query_parameters(reference: dict[str, str], components: dict[str, Any]) -> list[dict[str, Any]]:
    shape = components[reference["$ref"].rpartition("/")[2]]
    return [
        {"name": name, "in": "query", "required": name in shape["required"], "schema": _never_null(schema)}
        for name, schema in shape["properties"].items()
    ]


def _never_null(schema: dict[str, Any]) -> dict[str, Any]:
    """A query string has no null: an optional parameter is simply absent."""
    options: list[dict[str, Any]] = [
        option for option in schema.get("anyOf", ()) if option != {"type": "null"}
    ]
    return options[0] if len(options) == 1 else schema


def _body(route: Route) -> Any:
    return route.documented_body or route.hints.get("body")


def _results(route: Route) -> dict[int, Any]:
    """A view that returns a union has one member for each of its statuses, in order."""
    returned = route.hints["return"]
    result = get_args(returned)[0] if get_origin(returned) is Reply else returned
    if get_origin(result) is UnionType:
        return dict(zip(route.statuses, get_args(result), strict=True))
    return dict.fromkeys(route.statuses, None if result is NoneType else result)
