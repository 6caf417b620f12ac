"""Other people's data, which tests read from beside the checkout when it is there."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def shared(relative):
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        pytest.skip("the shared data is absent")
    return path
