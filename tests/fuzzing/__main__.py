"""`make fuzz`: coverage-guided fuzzing of one parser, with Atheris. Further options go to libFuzzer."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["chalicelib", "infra"]):
    from tests.fuzzing.targets import SEEDS

name, *options = sys.argv[1:]
target = {function.__name__: function for function in SEEDS}[name]
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(SEEDS[target]):
        Path(corpus, str(number)).write_bytes(seed)
    atheris.Setup(
        [sys.argv[0], corpus, "-timeout=10", "-verbosity=0", "-print_final_stats=1", *options], target
    )
    atheris.Fuzz()
