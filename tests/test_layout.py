"""Rules of the source's shape that no linter checks."""

import inspect
import pkgutil
from dataclasses import fields, is_dataclass
from importlib import import_module

import chalicelib
import infra


def classes():
    for package in (chalicelib, infra):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if "_pb2" not in found.name and not found.name.endswith("__main__"):
                members = inspect.getmembers(import_module(found.name), inspect.isclass)
                yield from (member for _, member in members if member.__module__ == found.name)


def constructor_arguments(shape):
    """A dataclass without methods is a record, whose fields are not arguments in this sense."""
    if is_dataclass(shape):
        has_methods = any(
            inspect.isfunction(one) and not name.startswith("__") for name, one in vars(shape).items()
        )
        return sum(field.init for field in fields(shape)) if has_methods else 0
    return len(inspect.signature(shape.__init__).parameters) - 1 if "__init__" in vars(shape) else 0


def test_no_constructor_takes_more_than_seven_arguments():
    counts = {f"{shape.__module__}.{shape.__name__}": constructor_arguments(shape) for shape in classes()}
    assert counts["chalicelib.boards.ingest.fan_out.FanOut"] > 0
    assert {name: count for name, count in counts.items() if count > 7} == {}
