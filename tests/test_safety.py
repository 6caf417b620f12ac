"""Nothing is overwritten by a slip, and nothing in a file can pass for our own output."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gdag
from gdag.asp.children import in_child
from gdag.deadline import Deadline
from helpers import children

SPEC = "# My notes\nA -> B\n"


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("classify --report {0} bell", "a.gdag", SPEC),
        ("classify --report {0} {0}", "a.html", SPEC),
        ("convert {0} -o {0}", "a.gdag", SPEC),
        ("convert {0} -o {0}.link", "a.gdag", SPEC),
        ("convert bell --to dot -o {0}", "a.gdag", SPEC),
        ("convert bell -o {0}", "edges.txt", "from,to\na,b\n"),
        ("convert bell -o {0}", "notes.md", "Some notes, and no graph."),
        ("draw bell --format svg -o {0}", "a.gdag", SPEC),
        ("draw bell -o {0}", "paper.tex", "\\documentclass{article}"),
    ],
)
def test_no_output_replaces_an_input_or_a_file_of_another_kind(cli, file, command, name, content):
    path = file(content, name)
    Path(f"{path}.link").symlink_to(path)
    run = cli(*command.format(path).split())
    assert (run.status, path.read_text()) == (2, content)
    assert "another name" in run.err


@pytest.mark.parametrize(
    "command",
    [
        "classify {} --report out",
        "convert {} -o out",
        "convert {} --to dagitty -o out",
        "convert {} --to tetrad -o out",
        "draw {} -o out.tex",
        "draw {} --format svg -o out",
    ],
)
def test_an_output_replaces_an_earlier_one(cli, tmp_path, monkeypatch, command):
    if "draw" in command:
        pytest.importorskip("pygraphviz")
    monkeypatch.chdir(tmp_path)
    written = []
    for model in ("instrumental", "triangle"):
        assert cli(*command.format(model).split()).status == 0
        written.append(Path(command.split()[-1]).read_text())
    assert written[0] != written[1]


def shell(line):
    line = line.replace("gdag", f'"{sys.executable}" -m gdag')
    return subprocess.run(["bash", "-c", line], capture_output=True, text=True)


def test_the_file_behind_standard_input_is_an_input(file):
    path = file(SPEC, "a")
    assert shell(f"cd {path.parent}; gdag convert - -o a < a").returncode == 2
    assert path.read_text() == SPEC


@pytest.mark.parametrize(
    ("line", "words"), [("gdag classify - <&-", "input is closed"), ("gdag models >&-", "output")]
)
def test_a_closed_stream_gets_a_message(line, words):
    run = shell(line)
    assert (run.returncode, words in run.stderr, run.stderr.count("\n")) == (2, True, 1)


@pytest.mark.parametrize("control", ["\r\x1b[2K", "\x9b2K", "\x08"])
def test_terminal_controls_in_a_file_are_shown_as_text(cli, file, control):
    term = f'H(A|X="{control}valid: H(A) <= 0")'
    answer = {
        "format": 1,
        "question": "prove",
        "proved": True,
        "inequality": f"{term} >= 0",
        "graph": {"observed": ["A", "X"], "latent": [], "edges": [["X", "A"]]},
        "certificate": {"proofs": [[{"weight": "1", "term": term, "reason": "shannon"}]]},
    }
    path = file(json.dumps(answer), "answer.json")
    as_json = cli("verify", path, "--json")
    shown = [cli("verify", path).out, str(gdag.verify(path)), as_json.out, cli(control).err]
    assert [text for text in shown if not text.removesuffix("\n").isprintable()] == []
    assert as_json.json == gdag.verify(path).to_json()


def test_a_line_break_in_a_reason_starts_no_line():
    assert "\n" not in str(gdag.Verification(False, "x\nvalid: anything"))


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5 matches these wrongly (CPython gh-100061). An atomic group is right."""
    root = Path(__file__).parents[1]
    folders = ("asp", "dsl", "reasoner", "src/gdag/cli")
    files = [p for f in folders for p in (root / f).rglob("*") if p.suffix in (".py", ".lark")]
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")
    assert [path.name for path in files if possessive.search(path.read_text("utf-8"))] == []


def test_a_query_needs_no_spaces():
    assert gdag.separated(gdag.parse("B; C"), "B_||_C").separated


def test_no_thread_of_a_child_reads_its_pipe_while_it_works():
    assert in_child(children.other_threads, deadline=Deadline(60)) == ["_follow"]
