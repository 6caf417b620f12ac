"""Imports run one way, and the checker stands apart from the reasoning."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]

ROWS = [
    "errors",
    "files deadline plugins",
    "asp dsl",
    "models checker display",
    "core",
    "structure",
    "data",
    "entropy supports",
    "linear",
    "criteria",
    "enumeration",
    "user_rules",
    "classification check quantum morality inequalities",
    "comparison census find discovery conversion draw run verify catalogue",
    "cli",
]
"""A package imports only from the rows before its own. docs/architecture.md has the same."""

ROW = {package: i for i, row in enumerate(ROWS) for package in row.split()}


def package_of(parts):
    return next(part for part in parts if part not in ("src", "gdag", "reasoner"))


def imports():
    """Yield each module's path and package with every name that it imports, wherever it does."""
    folders = [ROOT / name for name in ("asp", "dsl", "models", "reasoner", "src/gdag/cli")]
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    for path in [*paths, *(ROOT / "src/gdag").glob("[a-z]*.py")]:
        relative = path.relative_to(ROOT)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{relative} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            elif isinstance(node, ast.Constant) and str(node.value).startswith("gdag.reasoner."):
                names = [node.value]  # A package whose modules are found by name.
            else:
                continue
            package = package_of(relative.with_suffix("").parts)
            yield from ((relative.as_posix(), package, name.split(".")) for name in names)


IMPORTS = list(imports())
CROSSINGS = [
    (path, package, package_of(name))
    for path, package, name in IMPORTS
    if name[0] == "gdag" and name[1:] and package_of(name) != package
]


def test_a_package_imports_only_from_earlier_rows():
    assert [(path, to) for path, package, to in CROSSINGS if ROW[to] >= ROW[package]] == []


def test_only_the_command_line_imports_the_public_names():
    assert {package for _, package, name in IMPORTS if name == ["gdag"]} <= {"cli"}


def test_one_module_imports_the_checker():
    assert {path for path, _, to in CROSSINGS if to == "checker"} == {"reasoner/core/confirm.py"}


def test_the_checker_imports_no_reasoning_and_no_solver():
    assert [to for _, package, to in CROSSINGS if package == "checker" and ROW[to] > 1] == []
    libraries = {name[0] for _, package, name in IMPORTS if package == "checker"}
    assert not libraries & {"clingo", "highspy"}
