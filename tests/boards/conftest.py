import pytest

from chalicelib import telemetry
from chalicelib.boards.archive import models, winners, writer


@pytest.fixture
def small_pieces(set_constant):
    """So that a few dozen players fill many chunks, buckets, pieces and pages."""
    set_constant(models, "ENTRIES_PER_CHUNK", 3)
    set_constant(models, "PLAYERS_PER_BUCKET", 4)
    set_constant(writer, "ENTRIES_PER_PIECE", 12)
    set_constant(winners, "WINNERS_PER_PAGE", 2)


@pytest.fixture
def counted(monkeypatch):
    """Each metric's values, in the order in which they were counted."""
    values = {"LateScores": [], "OverduePeriods": []}
    monkeypatch.setattr(
        telemetry, "count", lambda name, value=1, **_: values.setdefault(name, []).append(value)
    )
    return values


@pytest.fixture
def events(service):
    heard = []
    service.services.boards.closing_listeners.append(heard.append)
    return heard
