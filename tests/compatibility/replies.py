"""Compares the current replies with recorded ones."""

import re

# Stands in a recorded reply for a time that depends on when background work ran.
ANY_TIME = "<any time>"

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z")


def differences(released, today, where=""):
    """One line for each. An object may have gained fields; a list must have the same members, in order."""
    if isinstance(released, dict) and isinstance(today, dict):
        found = []
        for name, value in released.items():
            inside = f"{where} > {name}" if where else name
            found += differences(value, today[name], inside) if name in today else [f"{inside}: is gone"]
        return found
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        pairs = enumerate(zip(released, today, strict=True))
        return [line for index, pair in pairs for line in differences(*pair, f"{where}[{index}]")]
    if released == ANY_TIME:
        same = isinstance(today, str) and _TIME.fullmatch(today)
    else:
        same = released == today and isinstance(released, bool) == isinstance(today, bool)
    return [] if same else [f"{where}: was {released!r}, is {today!r}"]
