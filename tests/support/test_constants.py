from importlib import import_module
from uuid import uuid4

import pytest


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Writes the modules of a new package, and returns a function that imports one."""
    name = f"package_{uuid4().hex}"
    (tmp_path / name).mkdir()
    monkeypatch.syspath_prepend(tmp_path)

    def write(**sources):
        for module, source in {"__init__": "", **sources}.items():
            (tmp_path / name / f"{module}.py").write_text(source.replace("PACKAGE", name))
        return lambda module: import_module(f"{name}.{module}")

    return write


def test_a_constant_changes_wherever_it_is_imported_and_its_namesakes_do_not(
    package, set_constant, monkeypatch
):
    load = package(
        limits="SIZE = 100",
        direct="from PACKAGE.limits import SIZE\ndef size(): return SIZE",
        indirect="from .direct import SIZE as LIMIT\ndef size(): return LIMIT",
        namesake="SIZE = 100\ndef size(): return SIZE",
    )

    def sizes():
        return [load(module).size() for module in ("direct", "indirect", "namesake")]

    set_constant(load("limits"), "SIZE", 2)
    assert sizes() == [2, 2, 100]
    monkeypatch.undo()
    assert sizes() == [100, 100, 100]


@pytest.mark.parametrize("use", ["", "DOUBLE = 2 * SIZE", "def page(size=SIZE): return size"])
def test_a_constant_that_no_function_reads_is_refused(package, set_constant, use):
    load = package(limits=f"SIZE = 100\n{use}", moved="SIZE = 100\ndef size(): return SIZE")
    with pytest.raises(AssertionError, match=r"No function reads .*limits\.SIZE"):
        set_constant(load("limits"), "SIZE", 2)
