import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def tutorial(file):
    """Write one of the files of docs/rules.md, and return its path."""

    def write(name):
        page = (DOCS / "rules.md").read_text(encoding="utf-8")
        return file(re.search(rf"file={re.escape(name)}\n(.*?)```", page, re.S)[1], name)

    return write


@pytest.fixture
def criterion(file):
    """Write a criterion whose rules start on line 4."""

    def write(rules, proves="interesting", header="", name="mine.lp"):
        return file(f'%! name = "mine"\n%! proves = "{proves}"\n%! {header}\n{rules}\n', name)

    return write
