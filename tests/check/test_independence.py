"""Break one of the search's tests, or one of the checker's, and see the other side hold."""

import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.check import membership
from gdag.reasoner.check.methods import hlp, supports
from gdag.reasoner.checker import dependence
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.criteria.kinds import entropy
from gdag.reasoner.entropy import evaluation, prove

APART, TRIANGLE = gdag.parse("A; B"), gdag.parse("A <-> B <-> C <-> A")
MONOGAMY = "I(A:B) + I(A:C) <= H(A)"


def always(value):
    return lambda *_, **__: value


def test_a_lax_checker_does_not_change_the_answer(monkeypatch):
    monkeypatch.setattr(dependence, "holds", always(True))
    with pytest.raises(Rejected, match="dependent"):
        gdag.check(APART, "B = A")


@pytest.mark.parametrize(
    ("holder", "name", "value", "graph", "table", "reason"),
    [
        (membership._Tests, "holds", True, APART, "B = A", "not in I"),
        (membership, "_log_fisher", -99.0, APART, "A,B,count\n0,0,3\n1,1,3\n", "should be"),
        (
            membership._Tests,
            "fails",
            True,
            APART,
            "A,B,p\n0,0,.998\n0,1,.001\n1,0,.001\n",
            "dependent",
        ),
        (supports, "shows_support", True, TRIANGLE, "A,B,C\n1,0,0\n0,1,0\n0,0,1\n", "coarse"),
        (evaluation, "_least_entropy", 9.0, TRIANGLE, "A,B,C\n0,0,0\n1,1,1\n", "violated"),
        (evaluation, "_most_entropy", 0.0, TRIANGLE, "A,B,C,count\n0,0,0,90\n1,1,1,90\n", "should"),
        (evaluation._Sum, "bits", -1.0, TRIANGLE, "B = A; C = A", "lhs"),
    ],
)
def test_a_false_test_of_a_table_is_caught(monkeypatch, holder, name, value, graph, table, reason):
    monkeypatch.setattr(holder, name, always(value))
    with pytest.raises(Rejected, match=reason):
        gdag.check(graph, table, only=["entropies", "supports"])


def test_a_false_sign_is_caught(monkeypatch):
    monkeypatch.setattr(evaluation._Sum, "is_negative", always(True))
    with pytest.raises(Rejected, match="violated"):
        gdag.check(TRIANGLE, "B = A; C ~ bit", inequality=MONOGAMY)


def test_a_false_separation_in_a_proof_is_caught(monkeypatch):
    monkeypatch.setattr(prove, "answer_queries", always([True]))
    with pytest.raises(Rejected):
        gdag.prove(gdag.parse("A -> B"), "I(A:B) <= 0")


def test_another_graphs_hlp_certificate_is_caught(monkeypatch):
    other = gdag.classify(gdag.parse("A -> B -> C; A -> C")).certificate
    monkeypatch.setattr(hlp, "find_certificate", always(other))
    with pytest.raises(Rejected):
        gdag.check(TRIANGLE, "B = A; C = A")


def test_a_witness_outside_i_is_caught(monkeypatch):
    shared = {"nodes": list("ABCD"), "rows": [[0] * 4, [1] * 4], "p": ["1/2", "1/2"]}
    graph = gdag.parse("A <-> B <-> C <-> A; D")
    monkeypatch.setattr(entropy, "in_i", always(True))
    monkeypatch.setattr(entropy, "derived_witness", always(shared))
    body = entropy.certify(graph.dag, {}, NEVER)
    answer = gdag.classify(graph).to_json() | {
        "verdict": "interesting",
        "criterion": "fine-grained",
    }
    answer["certificate"] = {"kind": "entropy", "criterion": "fine-grained", **body}
    assert "not in I" in gdag.verify(answer).reason
