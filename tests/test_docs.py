"""Run the examples of the manual, of the docstrings and of each command's help."""

import doctest
import importlib
import inspect
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import gdag
from gdag.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PACKAGE = Path(gdag.__file__).parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)


def modules_with_examples():
    for folder, _, files in os.walk(PACKAGE, followlinks=True):
        for path in (Path(folder, name) for name in files if name.endswith(".py")):
            if ">>> " in path.read_text(encoding="utf-8"):
                parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
                yield ".".join(parts).removesuffix(".__init__")


def shell(command):
    """Run a line in the current folder, with this interpreter's `gdag` first on the path."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )
    assert "Traceback" not in done.stdout, f"$ {command}\n{done.stdout}"
    return done.returncode, done.stdout


def matches(expected, output):
    """Compare up to white space. `...` stands for any text, or none."""
    pieces = (re.escape(" ".join(piece.split())) for piece in expected.split("..."))
    return re.fullmatch(".*?".join(pieces), " ".join(output.split())) is not None


def run_console(block, where):
    """A command that shows no output must succeed; any other must print what is shown."""
    before, *rest = COMMAND.split(block)
    assert not before.strip(), f"{where}: a console block starts with `$ `"
    for command, expected in zip(rest[::2], rest[1::2], strict=True):
        status, output = shell(command)
        passed = matches(expected, output) if expected.strip() else status == 0
        assert passed, f"{where}: $ {command}\nexpected:\n{expected}\ngot ({status}):\n{output}"


def run_doctest(test):
    complaints = []
    doctest.DocTestRunner(optionflags=OPTIONS).run(test, out=complaints.append, clear_globs=False)
    assert not complaints, "".join(complaints)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_print_what_it_shows(page):
    text, names = page.read_text(encoding="utf-8"), {}
    for fence in FENCE.finditer(text):
        info, block = fence[3].split(), textwrap.dedent(fence[4])
        line = text.count("\n", 0, fence.start()) + 1
        for name in (word.removeprefix("file=") for word in info if word.startswith("file=")):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(block, encoding="utf-8")
        if info[:1] == ["console"]:
            run_console(block, f"{page.name}:{line}")
        elif info[:1] == ["pycon"]:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), line)
            run_doctest(test)
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", sorted(modules_with_examples()))
def test_the_examples_of_a_docstring_print_what_it_shows(name):
    for test in doctest.DocTestFinder().find(importlib.import_module(name)):
        run_doctest(test)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_a_commands_help_run(name):
    section = re.search(r"^examples?:\n((?:  .*\n)+)", inspect.getdoc(COMMANDS[name]) + "\n", re.M)
    assert section, "the help has no `example:` section"
    assert f"gdag {name}" in section[1]
    status, output = shell(f"set -e\n{textwrap.dedent(section[1])}")
    assert status == 0, output


def test_a_wrong_example_fails():
    run_console("$ echo one two three\none ... three\n", "right")
    for block in ("$ echo one\ntwo\n", "$ echo one two\none\n", "$ false\n"):
        with pytest.raises(AssertionError, match="wrong"):
            run_console(block, "wrong")
