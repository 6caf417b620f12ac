import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from scipy.stats import fisher_exact

import gdag
from gdag import Distribution
from helpers.entropy import INEQUALITY_4, P_PRIME, P_TILDE, classical, product_table
from helpers.graphs import random_gdag

MODELS = ["hlp-15", "hlp-16", "hlp-20", "hlp-8", "hlp-1", "hlp-2", "unrelated-confounders"]


def rounded(distribution, places):
    cells = {row: f"{float(p):.{places}f}" for row, p in distribution.probabilities.items()}
    return Distribution.from_probabilities(distribution.nodes, cells)


def sample(rng, distribution, size):
    rows = rng.choices(list(distribution.weights), list(distribution.weights.values()), k=size)
    return Distribution(distribution.nodes, Counter(rows), "sample")


@pytest.mark.parametrize("formulas", [P_TILDE, P_PRIME])
@pytest.mark.parametrize("model", MODELS[:3])
def test_the_papers_distributions_give_2_against_1(model, formulas, cli):
    answer = cli("check", model, formulas, "--inequality", INEQUALITY_4, "--json").json
    assert (answer["lhs"], answer["rhs"], answer["in_C"]) == (2, 1, False)
    assert answer["in_I"] is ((model, formulas) != ("hlp-20", P_TILDE))
    assert gdag.verify(answer).valid


def test_the_independence_that_fails_is_named():
    found = gdag.check(gdag.load("hlp-20"), P_TILDE)
    assert [str(failure.statement) for failure in found.failed] == ["A _||_ F | E"]


@pytest.mark.parametrize("model", MODELS[:3])
def test_p_prime_passes_the_ordinary_inequalities_and_fails_a_fine_grained_one(model):
    graph, p = gdag.load(model), Distribution.from_formulas(P_PRIME)
    ordinary = gdag.inequalities(graph)
    assert ordinary.complete
    assert all(p.evaluate(*c.inequality.slacks()) >= 0 for c in ordinary.inequalities)
    found = gdag.check(graph, p)
    assert (found.in_I, found.in_C, found.lhs, found.rhs) == (True, False, 2, 1)
    assert "A=0" in found.inequality


def test_the_violation_ends_where_the_white_noise_says():
    found = gdag.check(gdag.load("hlp-8"), "D = E; F = E")
    assert found.inequality.count("I(") == 2
    left, right = found.inequality.split("<=")

    def excess(noise):
        ghz = {(0, 0, 0): Fraction(1, 2), (1, 1, 1): Fraction(1, 2)}
        white = product_table(*[Fraction(1, 2)] * 3)
        mixed = {row: noise * p + (1 - noise) * ghz.get(row, 0) for row, p in white.items()}
        return Distribution.from_probabilities("DEF", mixed).evaluate(f"{left} - ({right})")

    noise = Fraction(str(found.comparison.noise))
    assert excess(noise) > 0 > excess(noise + Fraction(1, 10_000))


@pytest.mark.parametrize(("p", "in_c"), [("1/3", False), ("0.3333", False), ("0.33", None)])
def test_supports_refute_w_unless_rounding_could_hide_a_row(p, in_c):
    table = f"D,E,F,p\n1,0,0,{p}\n0,1,0,{p}\n0,0,1,{p}\n"
    found = gdag.check(gdag.load("hlp-8"), table, only="supports")
    assert (found.in_I, found.in_C) == (True, in_c)


def test_the_pr_box_is_not_classical():
    found = gdag.check(gdag.load("hlp-2"), "D = E xor B*C")
    assert (found.in_I, found.in_C) == (True, False)


def test_passing_the_entropies_is_not_yet_classical():
    assert gdag.check(gdag.load("hlp-8"), "D, E, F ~ bit", only="entropies").in_C is None
    assert gdag.check(gdag.parse("A -> B <-> C; A -> C"), "C = A xor B").in_C is True
    assert gdag.check(gdag.parse("A -> B -> C"), "C = A xor B").in_C is False


def test_a_dependence_on_a_set_alone_is_found():
    found = gdag.check(gdag.parse("A; B -> C"), "C = A xor B")
    assert str(found.failed[0].statement) == "A _||_ B | C"


def test_an_unproved_inequality_refutes_nothing():
    found = gdag.check(gdag.load("hlp-8"), "D = E; F ~ bit", inequality="I(D:E) <= I(D:F)")
    assert (found.lhs, found.rhs, found.comparison.violated, found.in_C) == (1, 0, True, True)


@pytest.mark.parametrize(("bound", "violated"), [("1", False), ("0." + "9" * 40, True)])
def test_the_sign_of_a_tiny_difference_is_exact(bound, violated):
    text = f"I(A:B) <= {bound} H(A)"
    found = gdag.check(gdag.parse("A -> B"), "A ~ uniform(3); B = A", inequality=text)
    assert found.comparison.violated is violated


def test_no_classical_distribution_is_refuted_however_it_is_written():
    rng = random.Random(3)
    graphs = [*map(gdag.load, MODELS * 3), *(random_gdag(rng, 5, 0.5) for _ in range(15))]
    for graph in (graph for graph in graphs if graph.observed):
        exact = classical(rng, graph)
        assert gdag.check(graph, exact, only=[]).in_I is True
        noisy = [rounded(exact, rng.randint(2, 5)), sample(rng, exact, rng.choice([20, 500]))]
        for table in [exact, *noisy]:
            assert gdag.check(graph, table, only=["entropies", "supports"]).in_C is not False


def test_a_row_that_was_rounded_away_refutes_nothing():
    table = "A,B,p\n0,0,0.998\n0,1,0.001\n1,0,0.001\n"
    assert gdag.check(gdag.parse("A; B"), table).in_I is not False


def test_rounding_does_not_hide_a_real_dependence():
    assert gdag.check(gdag.parse("A; B"), "A,B,p\n0,0,0.333\n0,1,0.333\n1,0,0.333\n").in_I is False


def test_a_large_sample_refutes_and_a_small_one_does_not():
    graph, p = gdag.load("hlp-16"), Distribution.from_formulas(P_PRIME)
    small, large = (gdag.check(graph, sample(random.Random(4), p, n)) for n in (40, 4000))
    assert (small.in_I, small.in_C, large.in_I, large.in_C) == (None, None, None, False)
    assert large.comparison.p <= 0.001 < small.comparison.p
    assert 0 < large.comparison.margin < 1 < small.comparison.margin
    assert gdag.verify(large).valid


def test_a_samples_p_value_bounds_fishers_closely():
    table = {"A": [0, 0, 1, 1], "B": [0, 1, 0, 1], "count": [60, 20, 25, 55]}
    (failure,) = gdag.check(gdag.parse("A; B"), table).failed
    corrected = 8 * fisher_exact([[60, 20], [25, 55]], "greater").pvalue
    assert corrected <= failure.p <= 1.1 * corrected


def test_a_spec_supplies_its_own_distribution(cli, file):
    spec = file("Z -> X -> Y; X <-> Y\ndistribution { X = 0; Y = Z }")
    assert cli("check", spec, "--json").json["in_C"] is False
    assert "no distribution" in cli("check", "hlp-2").err


def test_running_out_of_time_is_unknown():
    found = gdag.check(gdag.load("hlp-16"), P_PRIME, timeout=0)
    assert (found.in_I, found.in_C) == (None, None)
    assert "--timeout" in str(found)
    assert "--timeout" not in str(replace(found, timed_out=False))


@pytest.mark.parametrize(
    ("text", "named"), [("H(B) >= 0", "B is latent"), ("H(D|A=7) >= 0", "A=7 never occurs")]
)
def test_an_inequality_that_the_table_cannot_evaluate_is_bad_input(text, named):
    with pytest.raises(gdag.InputError, match=named):
        gdag.check(gdag.load("hlp-16"), P_PRIME, inequality=text)


def test_a_margin_always_covers_the_true_entropy():
    rng, graph = random.Random(8), gdag.parse("A -> B -> C; A -> C")
    for _ in range(12):
        weights = {row: rng.choice([0, 1, 30, 400]) for row in product_table(0, 0, 0)}
        exact = Distribution(("A", "B", "C"), weights | {(0, 0, 0): 300, (1, 1, 1): 200})
        term = rng.choice(["H(B,C|A=0)", "I(B:C|A=1)", "H(A,B,C)", "H(C)"])
        for table in (rounded(exact, 2), sample(rng, exact, 200)):
            for relation, shift in (("<=", 1e-9), (">=", -1e-9)):
                text = f"{term} {relation} {exact.evaluate(term) + shift:.12f}"
                assert not gdag.check(graph, table, inequality=text).comparison.violated
