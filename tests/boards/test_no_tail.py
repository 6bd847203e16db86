import sys
from pathlib import Path

import pytest

from chalicelib.boards import tail
from tests.support.leaderboard import Leaderboard
from tests.support.past import DAY, NEXT_MORNING


@pytest.mark.parametrize("hot_limit", [None, 1])
def test_only_a_board_with_a_tail_enters_the_tails_code(service, hot_limit):
    folder, entered = str(Path(tail.__file__).parent), set()
    sys.setprofile(
        lambda frame, *_: frame.f_code.co_filename.startswith(folder) and entered.add(frame.f_code)
    )
    try:
        board = Leaderboard(service, periods=["daily"], hotLimit=hot_limit)
        board.play("A1 B2")
        service.put("/api/v1/players/A/ban")
        board.rebuild()
        service.move_clock(NEXT_MORNING)
        assert board.top(**DAY) == board.top() == [(1, "B", 2)]
        service.delete(board.path)
        service.drain()
    finally:
        sys.setprofile(None)
    assert bool(entered) == bool(hot_limit)
