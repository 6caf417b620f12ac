from fractions import Fraction

import pytest

import gdag
from gdag.asp.criterion import gap_rules
from helpers.gaps import EXAMPLES, strategy_for


def words(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("model", "answer", "criterion"),
    [("bell", True, "bell"), ("sprinkler", False, "hlp"), ("open-10", None, None)],
)
def test_the_command_has_three_answers(cli, model, answer, criterion):
    found = cli("gap", model, "--json").json
    assert (found["gap"], found["criterion"]) == (answer, criterion)
    assert found["verified"] == gdag.verify(found).valid == (answer is not None)
    assert (found["distribution"] is not None) == (answer is True)
    assert cli("gap", model).status == 0


def test_the_bell_table_scores_17_fifths():
    result = strategy_for("bell")
    table = result.distribution.marginal(["X", "Y", "A", "B"]).probabilities
    assert sum(4 * p for (x, y, a, b), p in table.items() if a ^ b == x & y) == Fraction(17, 5)
    assert (result.score, result.bound) == (Fraction(17, 5), 3)


@pytest.mark.parametrize(("rule", "text"), EXAMPLES)
def test_the_explanation_names_the_roles_the_score_and_the_reason(rule, text):
    result = strategy_for(rule, text)
    pairs, said = result.certificate["pairs"], words(result)
    assert f"Alice ({pairs[0]['to'][0]})" in said
    assert f"Bob ({pairs[-1]['to'][1]})" in said
    assert f"scores {result.score}" in said
    assert ("To swap" in said) == (len(pairs) > 1)
    assert ("not peer reviewed" in said) == (rule in ("evans", "rare", "hidden", "repeated"))


def test_qubits_and_values_follow_the_users_latent_chains():
    graph = gdag.parse("latent S, R, W; X -> W -> A; S -> {A R}; R -> B; Y -> {B R}")
    result = gdag.gap(graph)
    assert "S sends the pair |00> + |11> to A and B (through R)" in words(result)
    assert "x from X (through W)" in words(result)
    assert set(map(str, result.highlight.edges)) == {"S -> A", "S -> R", "R -> B"}
    assert result.highlight.notes["A"] == "Alice: a"


def test_a_large_graph_is_settled_by_a_part():
    chain = " -> ".join(f"n{i}" for i in range(150))
    result = gdag.gap(gdag.parse(f"{chain}; n100 <-> n101"))
    assert set(result.certificate["nodes"]) == {"n99", "n100", "n101"}
    assert len(result.distribution.nodes) == 150
    assert "other nodes stay constant" in words(result)


def test_nodes_may_be_named_like_variables_or_markup(cli, file, tmp_path):
    path = file('x -> "{x}<b>" <-> a <- h1')
    assert cli("gap", path, "--report", tmp_path / "page.html").status == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Alice" in page
    assert "{x}<b>" not in page


def test_no_time_gives_unknown():
    result = gdag.gap(gdag.load("bell"), timeout=0)
    assert (result.gap, result.distribution, result.strategy) == (None, None, None)
    assert "--timeout" in words(result)
    assert "--timeout" not in words(gdag.gap(gdag.load("bell"), only="instrumental"))


def test_bad_input_is_named(cli, file):
    assert "did you mean bell" in cli("gap", "bell", "--only", "bel").err
    run = cli("gap", file("A -> S <- B; S [selected]"))
    assert (run.status, "gap does not handle selection" in run.err) == (2, True)


def test_a_spec_may_claim_a_gap(file):
    assert gdag.run(file("Z -> X -> Y; X <-> Y\nexpect gap")).passed
    assert gdag.run(file("A -> B\nexpect not gap")).passed
    assert not gdag.run(file("A -> B\nexpect gap")).passed


def test_classify_points_to_gap_when_the_graph_is_interesting(cli):
    assert "gdag gap" in " ".join(cli("classify", "bell").out.split())
    assert "gdag gap" not in " ".join(cli("classify", "sprinkler").out.split())


def test_the_rules_are_listed_and_shown(cli):
    listed = cli("rules", "--json").json["gap_rules"]
    assert [rule["name"] for rule in listed] == [rule.name for rule in gap_rules()]
    assert "needs(x, cl(gamma, a))" in gdag.rule_text("evans")
    assert "Equal inputs" in gdag.rule_text("quantum/closure")
