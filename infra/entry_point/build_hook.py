"""Makes the entry point the wheel's `rankline/__init__.py`.

`force-include` in pyproject.toml would also copy it into an editable install, where it could not find the checkout.
"""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EntryPointHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"]["infra/entry_point/rankline/__init__.py"] = "__init__.py"
