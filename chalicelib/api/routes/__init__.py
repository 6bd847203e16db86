"""One module per resource. Each defines `resource`, and is mounted by being here."""

import importlib
import pkgutil

from chalicelib.api.routing import Resource


def all_resources() -> list[Resource]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [importlib.import_module(f"{__name__}.{name}").resource for name in names]
