"""Every command that takes `--timeout` stops with "unknown" on input that is too hard for it.

How soon it stops is measured by `python -m benchmarks timeouts`.
"""

import json
from importlib import import_module
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import gdag
from gdag.cli import COMMANDS


@pytest.fixture
def timeouts(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    return import_module("benchmarks.timeouts")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_with_a_timeout_stops_with_unknown(cli, timeouts, name):
    takes_one = "--timeout SECONDS" in cli(name, "--help").out
    assert takes_one == (name in timeouts.CASES), "each such command needs a case in CASES"
    if name == "draw":
        pytest.importorskip("pygraphviz")
    if takes_one:
        _, answer = timeouts.attempt(name, 0.5)
        assert timeouts.CASES[name].unknown(answer), answer


@pytest.mark.parametrize(
    "name", ["census --gaps", "census --classes", "inequalities --probabilities"]
)
def test_another_mode_of_a_command_stops_with_unknown(timeouts, name):
    _, answer = timeouts.attempt(name, 0.5)
    assert timeouts.CASES[name].unknown(answer), answer


@pytest.mark.parametrize(("column", "cell"), [("p", "1/8000"), ("count", "2")])
def test_time_may_run_out_while_a_file_is_read(cli, tmp_path, column, cell):
    rows = [f"{a},{b},{c},{cell}" for a, b, c in product(range(20), repeat=3)]
    (path := tmp_path / "long.csv").write_text("\n".join([f"A,B,C,{column}", *rows]))
    for command in ("check", "support"):
        said = cli(command, "triangle", path, "--timeout", "0").out
        assert said.startswith("unknown")
        assert "while the table was read" in said
    answer = json.loads(cli("check", "triangle", path, "--timeout", "0", "--json").out)
    assert (answer["in_I"], answer["in_C"], answer["distribution"]) == (None, None, None)
    assert gdag.verify(answer).valid is False


@pytest.mark.parametrize(
    "table", ["A, B, C ~ uniform(20)", np.full((20, 20, 20), 2)], ids=["formulas", "array"]
)
def test_time_may_run_out_while_other_tables_are_read(table):
    assert gdag.check("triangle", table, timeout=0).distribution is None
    found = gdag.support("triangle", table, timeout=0)
    assert (found.feasible, found.outcomes) == (None, ())
