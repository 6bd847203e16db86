"""Real results with official answers. Their owners keep their rights, so they stay outside the project."""

import os
from pathlib import Path

import pytest

_FOLDER = Path(os.environ.get("RANKLINE_TEST_DATA") or Path(__file__).parents[3] / "shared" / "data")


def shared_file(name):
    if not _FOLDER.is_dir():
        pytest.skip("The real results are absent: point RANKLINE_TEST_DATA at their folder")
    return _FOLDER / name
