"""Finds a request's resource as API Gateway does: segment by segment, preferring a literal to a parameter."""

import re
from collections.abc import Iterable


class Router:
    def __init__(self, resources: Iterable[str]) -> None:
        self._by_depth: dict[int, list[tuple[str, re.Pattern[str]]]] = {}
        # "{" sorts after the letters, digits and punctuation of our paths, so literals are tried first.
        for resource in sorted(resources):
            path = resource.removesuffix("/")
            pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(path))
            self._by_depth.setdefault(path.count("/"), []).append((resource, re.compile(pattern)))

    def match(self, path: str) -> tuple[str, dict[str, str]] | None:
        """The resource and its parameters, which stay percent-encoded."""
        path = path.removesuffix("/")
        for resource, pattern in self._by_depth.get(path.count("/"), ()):
            if found := pattern.fullmatch(path):
                return resource, found.groupdict()
        return None
