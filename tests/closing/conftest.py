import pytest

from chalicelib import telemetry
from chalicelib.boards.closing import archiving, editing, winners
from chalicelib.wiring.closing import Periods


@pytest.fixture
def small_pieces(monkeypatch):
    """So that a few dozen players fill many chunks, buckets, pieces and pages."""
    for module in (archiving, editing):
        monkeypatch.setattr(module, "ENTRIES_PER_CHUNK", 3)
    monkeypatch.setattr(archiving, "PLAYERS_PER_BUCKET", 4)
    monkeypatch.setattr(archiving, "ENTRIES_PER_PIECE", 12)
    monkeypatch.setattr(winners, "WINNERS_PER_PAGE", 2)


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
    service.services.area(Periods).listeners.append(heard.append)
    return heard
