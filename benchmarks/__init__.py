"""Time gdag beside its peers. Run `python -m benchmarks --help`."""

import sys
from pathlib import Path

# The benchmarks share the tests' oracles.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
