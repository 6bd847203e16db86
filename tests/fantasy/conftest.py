import pytest

from chalicelib.fantasy.standings import publishing, rankings
from chalicelib.stores.fantasy import columns, logs, teams
from tests.fantasy.game import Game


@pytest.fixture
def game(service, monkeypatch):
    # Each partition of teams costs moto a query, and no test's log would fill a partition of its real size.
    monkeypatch.setattr(teams, "PARTITIONS", 2)
    monkeypatch.setattr(logs, "ENTRIES_PER_PARTITION", 5)
    return Game(service)


@pytest.fixture
def in_columns(monkeypatch):
    """Treats a few teams as a million would be: ordered by NumPy, in many pages, searched in several steps."""
    monkeypatch.setattr(publishing, "RANKED_ON_READ", 0)
    monkeypatch.setattr(columns, "PAGE_BYTES", 256)
    monkeypatch.setattr(rankings, "_WINDOW", 3)
    monkeypatch.setattr(rankings, "_PROBES", 3)


@pytest.fixture(params=["ranked on read", "ranked in columns"])
def either_size(request):
    if request.param == "ranked in columns":
        request.getfixturevalue("in_columns")
