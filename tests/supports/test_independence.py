"""Break each test that the search makes, and see the checker catch the wrong answer."""

import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.criteria.apply import confirm
from gdag.reasoner.supports import labelling, model, problem, witness, worlds

TRIANGLE = gdag.parse("A <-> B <-> C <-> A")
EVEN = ["000", "011", "101", "110"]


def test_a_witness_outside_i_is_caught(monkeypatch):
    monkeypatch.setattr(witness, "holds", lambda *_: True)
    dag = gdag.parse("A <-> B; C").dag
    rows = {(0, 0, 0): 1, (1, 1, 1): 1}
    found = witness.certificate(dag, witness.distribution_in_i(dag, rows, NEVER), NEVER)
    with pytest.raises(Rejected, match="not in I"):
        confirm(dag, {"kind": "support", "criterion": "support"} | found, "interesting")


def test_a_false_refutation_by_the_quick_test_is_caught(monkeypatch):
    monkeypatch.setattr(witness, "_FEW_WORLDS", 0)
    monkeypatch.setattr(labelling, "plainly_infeasible", lambda *_: True)
    rows = {tuple(map(int, row)): 1 for row in EVEN}
    dag = TRIANGLE.dag
    found = witness.certificate(dag, witness.distribution_in_i(dag, rows, NEVER), NEVER)
    with pytest.raises(Rejected, match="a classical model gives"):
        confirm(dag, {"kind": "support", "criterion": "support"} | found, "interesting")


def alter_rules(monkeypatch, old, new):
    text = worlds.program("supports/worlds")
    assert old in text
    monkeypatch.setattr(worlds, "program", lambda *_: text.replace(old, new))


def test_a_false_conflict_from_the_rules_is_caught(monkeypatch):
    same_everywhere = ":- responds(O, C), option(O, V, _), cell(V, D), not responds(O, D)."
    alter_rules(monkeypatch, "#show responds/2.", f"#show responds/2. {same_everywhere}")
    with pytest.raises(Rejected, match="a classical model gives"):
        gdag.support(TRIANGLE, EVEN)


def test_a_model_that_leaves_the_support_is_caught(monkeypatch):
    alter_rules(monkeypatch, ":- reaches(b, W, X), _leaves", ":- #false, reaches(b, W, X), _leaves")
    monkeypatch.setattr(model.Model, "leaving", property(lambda _: 0, lambda *_: None), False)
    with pytest.raises(Rejected, match="outside the support"):
        gdag.support(TRIANGLE, ["000", "111"])


def test_a_model_that_misses_an_outcome_is_caught(monkeypatch):
    monkeypatch.setattr(model.Model, "missing", lambda _: [])
    with pytest.raises(Rejected, match="never gives"):
        gdag.support(TRIANGLE, EVEN)


def test_a_model_with_a_cause_that_the_graph_lacks_is_caught(monkeypatch):
    monkeypatch.setattr(problem, "shared_sources", lambda *_: [(0, 1, 2)])
    with pytest.raises(Rejected, match="no hidden common cause"):
        gdag.support(TRIANGLE, ["000", "111"])


def test_a_false_claim_that_a_conflict_is_minimal_is_caught(monkeypatch):
    def minimise(conflict, _):
        return [0, 1, 2], [conflict.worlds.seeded({0: 0})] * 3

    monkeypatch.setattr(worlds.Conflict, "minimise", minimise)
    with pytest.raises(Rejected, match="minimal"):
        gdag.support(TRIANGLE, ["000", "111", "222"])
