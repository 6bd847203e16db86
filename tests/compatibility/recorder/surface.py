"""Saves what the release offers its users."""

from tests.compatibility import fixture, surface
from tests.compatibility.deployment import empty_deployment
from tests.compatibility.schemas import operations

_NOT_COMPARED = ("title", "summary", "description", "tags", "security")


def record(redis_server, scratch):
    with empty_deployment(redis_server) as deployment:
        document = deployment.service.get("/openapi.json").ok
        _save("board-defaults", surface.board_defaults(deployment.service))
        _save("rule-sets", surface.rule_sets(deployment.service))
        _save("access", surface.access(deployment.service, operations(document)))
    with empty_deployment(redis_server) as deployment:
        _save("sockets", surface.socket_messages(deployment))
    _save("commands", surface.commands())
    _save("settings", surface.settings())
    _save("environment", surface.environment_variables())
    _save("make", surface.make_targets())
    _save("grpc", surface.grpc())
    _save("template", surface.template(scratch))

    # Saved with its references, since it is many times larger without.
    _save("openapi", _trimmed({part: document[part] for part in ("paths", "components")}))


def _save(name, content):
    assert content, name
    fixture.write(f"surface/{name}.json", content)


def _trimmed(node, field=None):
    """Without prose, and with one refusal for each route, since all have one shape."""
    if isinstance(node, list):
        return [_trimmed(member) for member in node]
    if not isinstance(node, dict):
        return node
    return {
        name: _trimmed(value, None if field == "properties" else name)
        for name, value in node.items()
        if field == "properties"
        or not (name in _NOT_COMPARED or (name.isdigit() and name > "400" and "$ref" in value))
    }
