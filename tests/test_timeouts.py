"""Every command that takes `--timeout` stops with "unknown" on input that is too hard for it.

How soon it stops is measured by `python -m benchmarks timeouts`.
"""

from importlib import import_module
from pathlib import Path

import pytest

from gdag.cli import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_with_a_timeout_stops_with_unknown(cli, monkeypatch, name):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    timeouts = import_module("benchmarks.timeouts")
    takes_one = "--timeout SECONDS" in cli(name, "--help").out
    assert takes_one == (name in timeouts.CASES), "each such command needs a case in CASES"
    if name == "draw":
        pytest.importorskip("pygraphviz")
    if takes_one:
        _, answer = timeouts.attempt(name, 0.5)
        assert timeouts.CASES[name].unknown(answer), answer
