"""Injects faults and stages races. As a plugin, it fails a test that set up a fault which never fired.

Without that check, a test would still pass after the code had stopped calling the method that it patches.
"""

import pytest

# What a test's own mistakes raise. Handlers catch these too, so they may never reach the test.
_MISTAKES = (AssertionError, AttributeError, ImportError, NameError, TypeError)

_faults = []


class Crash(BaseException):
    """The function's process ends: no `except Exception` sees it."""


def crash():
    raise Crash


def raising(error):
    def act(*_):
        raise error

    return act


class Fault:
    """Calls `act` when it is called. That must happen at least once before the test ends.

    A fault that patches a method is removed when the test ends, or earlier if used in a `with`.
    """

    def __init__(self, name, act):
        self.name = name
        self.calls = 0
        self.mistake = None
        self._act = act
        self._patches = pytest.MonkeyPatch()
        _faults.append(self)

    def __call__(self, *arguments, **options):
        self.calls += 1
        try:
            return self._act(*arguments, **options)
        except _MISTAKES as mistake:
            self.mistake = mistake
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.remove()

    def patch(self, owner, method, replacement):
        self._patches.setattr(owner, method, replacement)
        return self

    def remove(self):
        self._patches.undo()


def once_before(owner, method, act, when=lambda *_, **__: True):
    """Runs `act` just before the next call of `owner.method` whose arguments satisfy `when`."""
    original, fault = getattr(owner, method), Fault(f"before {_name(owner, method)}", act)

    def patched(*arguments, **options):
        if not fault.calls and when(*arguments, **options):
            fault()
        return original(*arguments, **options)

    return fault.patch(owner, method, patched)


def once_after(owner, method, act):
    """Runs `act` just after the next call of `owner.method` that returns."""
    original, fault = getattr(owner, method), Fault(f"after {_name(owner, method)}", act)

    def patched(*arguments, **options):
        result = original(*arguments, **options)
        if not fault.calls:
            fault()
        return result

    return fault.patch(owner, method, patched)


def before_each(owner, method, act):
    """Runs `act` just before every call of `owner.method`."""
    original, fault = getattr(owner, method), Fault(f"before {_name(owner, method)}", act)

    def patched(*arguments, **options):
        fault()
        return original(*arguments, **options)

    return fault.patch(owner, method, patched)


def instead_of(owner, method, replacement):
    """Sends every call of `owner.method` to `replacement`."""
    fault = Fault(f"instead of {_name(owner, method)}", replacement)
    # A function, unlike the fault itself, is passed `self` when the owner is a class.
    return fault.patch(owner, method, lambda *arguments, **options: fault(*arguments, **options))


def _name(owner, method):
    return f"{getattr(owner, '__name__', type(owner).__name__)}.{method}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    __tracebackhide__ = True
    try:
        result = yield
    except (Exception, pytest.fail.Exception) as failure:
        for problem in _problems():
            failure.add_note(problem)
        raise
    if problems := _problems():
        mistake = next((fault.mistake for fault in _faults if fault.mistake), None)
        raise AssertionError("\n".join(problems)) from mistake
    return result


def _problems():
    return [
        f"This fault is broken: {fault.name}: {fault.mistake!r}"
        if fault.mistake
        else f"This fault never fired: {fault.name}"
        for fault in _faults
        if fault.mistake or not fault.calls
    ]


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown():
    while _faults:
        _faults.pop().remove()
