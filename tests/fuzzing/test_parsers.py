"""A quick, seeded pass over the fuzzing targets. `make fuzz` is the long one."""

import random

import pytest

from tests.fuzzing.targets import SEEDS


@pytest.mark.parametrize("target", SEEDS)
def test_damaged_input_is_refused_or_read_right(target):
    rng = random.Random(1)
    for seed in SEEDS[target]:
        target(seed)
        for _ in range(100):
            start = rng.randrange(len(seed))
            target(
                seed[:start]
                + rng.choice((b"", b"0", b"-", b"9e9", rng.randbytes(2)))
                + seed[start + rng.randrange(3) :]
            )
