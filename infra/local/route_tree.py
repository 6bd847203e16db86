"""Finds a request's resource as API Gateway does: segment by segment, a literal before a parameter."""

from collections.abc import Iterable
from dataclasses import dataclass, field

_ANY = "{}"


@dataclass
class _Node:
    children: dict[str, "_Node"] = field(default_factory=dict)
    resource: str | None = None
    parameter_places: dict[str, int] = field(default_factory=dict)


class RouteTree:
    def __init__(self, resources: Iterable[str]) -> None:
        self._root = _Node()
        for resource in resources:
            node, places = self._root, {}
            for place, segment in enumerate(_segments(resource)):
                if segment.startswith("{"):
                    places[segment[1:-1]], segment = place, _ANY
                node = node.children.setdefault(segment, _Node())
            node.resource, node.parameter_places = resource, places

    def match(self, path: str) -> tuple[str, dict[str, str]] | None:
        """The resource and its parameters, which stay percent-encoded."""
        segments = _segments(path)
        node = _descend(self._root, segments, 0)
        if node is None or node.resource is None:
            return None
        return node.resource, {name: segments[place] for name, place in node.parameter_places.items()}


def _segments(path: str) -> list[str]:
    return path.removesuffix("/").split("/")


def _descend(node: _Node, segments: list[str], place: int) -> _Node | None:
    if place == len(segments):
        return node if node.resource else None
    for key in (segments[place], _ANY) if segments[place] else ("",):
        if (child := node.children.get(key)) and (found := _descend(child, segments, place + 1)):
            return found
    return None
