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
from gdag.reasoner.linear import districts, likelihood, network
from gdag.reasoner.linear.branching import Branching
from gdag.reasoner.linear.correction import Corrector
from gdag.reasoner.linear.factors import Bounds, Marginal
from gdag.reasoner.linear.strategies import Strategies
from helpers.tables import cases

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


def run(name, **options):
    return gdag.check(cases()[name]["graph"], cases()[name]["table"], **options)


def altered(monkeypatch, old, new):
    """Run the rule files of the linear programs with one piece of text replaced."""
    shipped = network.program
    monkeypatch.setattr(network, "program", lambda *a, **k: shipped(*a, **k).replace(old, new))


def test_a_bound_that_is_too_low_is_caught(monkeypatch):
    best = Strategies.best

    def lower(self, weights):
        top, strategy = best(self, weights)
        return top - 1 if (weights == weights.round()).all() else top, strategy

    monkeypatch.setattr(Strategies, "best", lower)
    with pytest.raises(Rejected, match="beats the bound"):
        run("i3322")


def test_blocks_that_share_a_copy_are_caught(monkeypatch):
    altered(monkeypatch, ":- _block(B), _block(C), not _share(B, C).", ":- _block(B), _block(C).")
    with pytest.raises(Rejected, match="share a copy"):
        run("evans", only="inflation")


def test_a_factor_that_the_table_does_not_give_is_caught(monkeypatch):
    altered(monkeypatch, "confounded(V, W), factor_ancestor(S, I, W).", "confounded(V, W), 1 = 0.")
    with pytest.raises(Rejected, match="does not determine"):
        run("evans", only="inflation")


def test_districts_that_are_cut_apart_are_caught(monkeypatch):
    altered(monkeypatch, "same_district(X, Y), confounded(Y, Z).", "same_district(X, Z).")
    with pytest.raises(Rejected):
        run("chsh-tsirelson")


def test_an_uncorrected_fit_is_caught(monkeypatch):
    monkeypatch.setattr(Corrector, "exact", lambda self, fitted: self.rounded(fitted, 10**15))
    with pytest.raises(Rejected, match="another distribution"):
        run("triangle-w-59", only="fitting")


def test_a_model_outside_the_rounding_is_caught(monkeypatch):
    monkeypatch.setattr(districts, "largest_error", always(0))
    monkeypatch.setattr(membership._Tests, "fails", always(False))
    with pytest.raises(Rejected, match="another distribution"):
        gdag.check(APART, "A,B,p\n0,0,.333\n0,1,.333\n1,0,.333\n")


def test_a_box_that_is_wrongly_called_empty_is_caught(monkeypatch):
    monkeypatch.setattr(Branching, "_leaf_or_split", lambda s, _: [1] * s.relaxation.scenario.rows)
    with pytest.raises(Rejected, match="may hold"):
        run("bilocal-half", only="branching")


def test_a_p_value_that_is_too_small_is_caught(monkeypatch):
    monkeypatch.setattr(likelihood, "tail", always(1e-99))
    with pytest.raises(Rejected, match='"p" should be'):
        run("chsh-sample")


def test_intervals_that_are_too_narrow_are_caught(monkeypatch):
    monkeypatch.setattr(
        Marginal,
        "possible",
        lambda self, part, _: Bounds(*(b.astype(float) for b in self.as_written(part))),
    )
    with pytest.raises(Rejected, match="could explain"):
        gdag.check(TRIANGLE, "A,B,C,count\n0,0,0,20\n1,1,1,20\n", only="inflation")


def test_a_search_that_forgets_missing_values_is_caught(monkeypatch):
    table = "A,B,p\n0,0,0.28\n0,1,0.22\n1,0,0.22\n1,1,0.28\n"
    monkeypatch.setattr(membership._Tests, "fails", always(True))
    with pytest.raises(Rejected, match="dependent"):
        gdag.check(APART, table)
