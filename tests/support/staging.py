"""Stages a race or a crash at an exact step."""


class Crash(BaseException):
    """The function's process ends: no `except Exception` sees it."""


def crash():
    raise Crash


def once_before(owner, method, act):
    """Runs `act` just before the next call of `owner.method`."""
    original = getattr(owner, method)

    def staged(*arguments, **options):
        setattr(owner, method, original)
        act()
        return original(*arguments, **options)

    setattr(owner, method, staged)


def once_after(owner, method, act):
    """Runs `act` just after the next call of `owner.method`."""
    original = getattr(owner, method)

    def staged(*arguments, **options):
        setattr(owner, method, original)
        result = original(*arguments, **options)
        act()
        return result

    setattr(owner, method, staged)
