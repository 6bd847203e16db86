"""Each test runs a small test file in a pytest of its own."""

from pathlib import Path
from textwrap import dedent

import pytest

PRELUDE = """
from contextlib import suppress

import pytest

from tests.support.faults import *


class Store:
    def write(self, value=1):
        return value
"""


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run_file(tests):
        pytester.makepyfile(PRELUDE + dedent(tests))
        return pytester.runpytest_subprocess("-p", "tests.support.faults")

    return run_file


def test_the_check_is_on_in_this_suite(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("tests.support.faults")


def test_a_fault_that_never_fires_fails_its_test_and_no_other(run):
    result = run("""
        @pytest.mark.parametrize("inject", [once_before, once_after, before_each, instead_of])
        def test_unfired(inject):
            inject(Store, "write", crash)

        def test_unfired_on_another_object():
            once_before(Store(), "write", crash)
            Store().write()

        @pytest.fixture
        def hook():
            return Fault("a hook", crash)

        def test_unfired_in_a_fixture(hook):
            pass

        def test_the_next_is_left_alone():
            assert Store().write() == 1
    """)
    result.assert_outcomes(failed=6, passed=1)
    for name in ("before Store.write", "after Store.write", "instead of Store.write", "a hook"):
        assert f"This fault never fired: {name}" in result.stdout.str()


def test_a_test_that_fails_anyway_also_names_its_unfired_fault(run):
    result = run("""
        def test_expects_a_crash():
            once_before(Store, "write", crash)
            with pytest.raises(Crash):
                pass
    """)
    result.stdout.fnmatch_lines(["*DID NOT RAISE*", "*This fault never fired: before Store.write"])


def test_a_mistake_in_a_fault_fails_the_test_though_the_code_swallows_it(run):
    result = run("""
        def test_swallowed():
            once_before(Store, "write", lambda: Store().renamed())
            with suppress(Exception):
                Store().write()
    """)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*This fault is broken: before Store.write: AttributeError*"])


def test_faults_fire_when_they_should(run):
    result = run("""
        def test_once():
            store, seen = Store(), []
            once_after(store, "write", lambda: seen.append("after"))
            once_before(store, "write", lambda: seen.append("before"), when=lambda value: value > 1)
            for value in (1, 2, 3):
                seen.append(store.write(value))
            assert seen == ["after", 1, "before", 2, 3]

        def test_each_until_removed():
            with before_each(Store, "write", raising(OSError())) as outage:
                for _ in range(2):
                    pytest.raises(OSError, Store().write)
            assert (outage.calls, Store().write()) == (2, 1)

        def test_replaced():
            instead_of(Store, "write", lambda store, value: -value)
            assert Store().write(2) == -2

        def test_a_missing_method():
            with pytest.raises(AttributeError):
                once_before(Store, "renamed", crash)
    """)
    result.assert_outcomes(passed=4)
