"""A short run of benchmarks/certificates, and proof that it would notice a fault."""

from importlib import import_module
from pathlib import Path

import pytest

from gdag.plugins import module_names
from helpers.graphs import all_mdags

CHECKER = "gdag.reasoner.checker"


@pytest.fixture
def certificates(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    return import_module("benchmarks.certificates")


@pytest.mark.parametrize("question", module_names(f"{CHECKER}.questions"))
def test_every_mutant_that_verifies_is_true(question, certificates):
    count = 1_000 if question == "classify" else 120
    tally = certificates.mutate(question, seed=0, count=count, rounds=1)
    assert tally.faults == {}
    assert 0 < tally.accepted.total() < count / 2
    if question == "classify":
        assert set(tally.tried) == set(module_names(f"{CHECKER}.kinds"))


@pytest.mark.parametrize(
    ("question", "module", "check"),
    [
        ("classify", "kinds.perfect_correlation", "require"),
        ("prove", "entropies", "_require_separated"),
        ("support", "questions.support", "require_infeasible"),
    ],
)
def test_a_checker_that_skips_a_condition_is_caught(
    question, module, check, certificates, monkeypatch
):
    monkeypatch.setattr(f"{CHECKER}.{module}.{check}", lambda *_: None)
    faults = certificates.mutate(question, seed=0, count=200, rounds=1).faults
    assert any(fault.startswith("falsely accepted") for fault in faults)


def test_the_oracle_finds_the_five_interesting_graphs_on_three_nodes(certificates):
    # Khanna, Ansanelli, Pusey and Wolfe (2023) count 5 among the 46.
    assert sum(not certificates.truth.meets_hlp(graph) for graph in all_mdags(3)) == 5
