"""A plugin for tests that shrink a limit, such as a page size."""

import ast
import sys
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from inspect import getsource
from pathlib import Path

import pytest


@pytest.fixture
def set_constant(monkeypatch):
    """Sets a module's constant, there and wherever it is imported from there. Fails if no function reads it."""

    def set_everywhere(module, name, value):
        copies = _copies(module, name)
        for holder, own_name in copies:
            monkeypatch.setattr(holder, own_name, value)
        assert any(own_name in _read_by_functions(holder) for holder, own_name in copies), (
            f"No function reads {module.__name__}.{name}, so setting it would change nothing"
        )

    return set_everywhere


@cache
def _copies(module, name):
    """Loads the importers too: one that first loaded during a test would keep the test's value."""
    copies = [(module, name)]
    root = Path(sys.modules[module.__name__.partition(".")[0]].__file__).parent
    for path in root.rglob("*.py"):
        if name not in (source := path.read_text(encoding="utf-8")):
            continue
        package = ".".join(path.parent.relative_to(root.parent).parts)
        importer = f"{package}.{path.stem}".removesuffix(".__init__")
        for node in ast.parse(source).body:
            if isinstance(node, ast.ImportFrom) and _origin(node, package) == module.__name__:
                for alias in node.names:
                    if alias.name == name:
                        copies += _copies(import_module(importer), alias.asname or name)
    return copies


def _origin(statement, package):
    return resolve_name("." * statement.level + (statement.module or ""), package)


@cache
def _read_by_functions(module):
    """Leaves out what is read only on import, such as a default argument."""
    bodies = [
        statement
        for node in ast.walk(ast.parse(getsource(module)))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        for statement in node.body
    ]
    return {node.id for statement in bodies for node in ast.walk(statement) if isinstance(node, ast.Name)}
