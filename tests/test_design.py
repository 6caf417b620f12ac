"""The public names."""

import re
from pathlib import Path

import gdag
from gdag.cli import COMMANDS

ROOT = Path(__file__).parents[1]


def test_every_command_has_a_function():
    other = {"models": "list_models", "rules": "list_rules"}
    assert [c for c in COMMANDS if not hasattr(gdag, other.get(c, c))] == []


def test_every_name_in_the_manual_is_public():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    assert set(re.findall(r"(?<![\w./-])gdag\.(\w+)", text)) <= set(gdag.__all__)


def test_the_class_of_every_result_is_public():
    functions = [getattr(gdag, name) for name in gdag.__all__ if name.islower()]
    returned = {function.__annotations__["return"] for function in functions}
    classes = {kind.__name__ for kind in returned if isinstance(kind, type)}
    assert classes - {"str", "list"} <= set(gdag.__all__)
