"""The public names, and the direction of imports."""

import ast
import re
from pathlib import Path

import pytest

import gdag
from gdag.cli import COMMANDS

ROOT = Path(__file__).parents[1]
ANYWHERE = ("gdag.errors", "gdag.files", "gdag.deadline", "gdag.plugins")


def imports(folder):
    for path in sorted((ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path.name, node.module


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [
        ("dsl", ["dsl"]),
        ("asp", ["asp"]),
        ("models", ["models", "dsl"]),
        ("reasoner", ["reasoner", "models", "dsl", "asp"]),
        (
            "reasoner/checker",
            ["reasoner.checker", "reasoner.core.result", "reasoner.display.blocks"],
        ),
    ],
)
def test_imports_run_one_way(folder, allowed):
    prefixes = (*ANYWHERE, *(f"gdag.{name}" for name in allowed))
    own = [(file, name) for file, name in imports(folder) if name.split(".")[0] == "gdag"]
    assert [(file, name) for file, name in own if not name.startswith(prefixes)] == []


def test_the_checker_uses_no_solver():
    used = {name.split(".")[0] for _, name in imports("reasoner/checker")}
    assert not used & {"clingo", "highspy"}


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
