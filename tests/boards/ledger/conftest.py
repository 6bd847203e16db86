import pytest

from chalicelib.boards.ledger import compaction, planning, service
from chalicelib.boards.ledger.store import runs


@pytest.fixture
def small_runs(set_constant):
    """So that a few dozen scores fill many blocks and files, and are merged and checkpointed."""
    set_constant(runs, "ROWS_PER_BLOCK", 4)
    set_constant(runs, "BLOCKS_PER_FILE", 6)
    set_constant(planning, "MERGE_WIDTH", 2)
    set_constant(planning, "CHECKPOINT_ROWS", 1)
    set_constant(compaction, "FILES_PER_TASK", 1)
    set_constant(service, "ROWS_PER_PAGE", 40)
