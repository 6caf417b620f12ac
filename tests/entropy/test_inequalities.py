import random

import pytest

import gdag
from helpers.entropy import as_text, classical, random_terms, shannon_proves


def causal(found):
    return [str(c.inequality) for c in found.inequalities if c.causal]


def test_the_instrumental_graph_has_one_inequality_of_its_own():
    assert causal(gdag.inequalities(gdag.parse("Z -> X -> Y; X <-> Y"))) == ["I(Z:X,Y) <= H(X)"]


def test_the_triangle_has_the_seven_of_chaves_luft_and_gross():
    found = gdag.inequalities(gdag.parse("A <-> B <-> C <-> A"))
    assert "I(A:B) + I(A:C) <= H(A)" in causal(found)
    assert (len(causal(found)), len(found.inequalities), found.complete) == (7, 16, True)
    assert gdag.verify(found).valid


def test_bell_has_no_ordinary_inequality_beyond_its_independences():
    found = gdag.inequalities(gdag.parse("X -> A <-> B <- Y"))
    assert causal(found) == []
    assert list(map(str, found.equations)) == ["I(X:B,Y) = 0", "I(Y:A,X) = 0"]


def test_fine_graining_both_settings_of_bell_gives_those_of_braunstein_and_caves():
    bell = gdag.parse("X -> A <-> B <- Y")
    found = gdag.inequalities(bell, fine_grain={"X": 2, "Y": 2})
    slacks = [next(c.inequality.slacks()) for c in found.inequalities if c.causal]
    published = [
        f"H(A|B,X={x},Y={1 - y}) + H(B|A,X={1 - x},Y={1 - y}) + H(A|B,X={1 - x},Y={y})"
        f" - H(A|B,X={x},Y={y})"
        for x in (0, 1)
        for y in (0, 1)
    ]
    p = gdag.Distribution.load("L ~ uniform(7); A = L mod (2 + X); B = L // (2 + 3*Y)")
    assert found.complete
    assert sorted(map(p.evaluate, slacks)) == pytest.approx(sorted(map(p.evaluate, published)))


def test_fine_graining_finds_what_settles_16(cli):
    listed = cli("inequalities", "hlp-16", "--fine-grain", "A", "--json").json["inequalities"]
    assert [entry["inequality"] for entry in listed if entry["causal"]] == [
        "I(D:E|A=0) + I(D:F|E,A=1) <= H(D)",
        "I(D:F|E,A=0) + I(D:E|A=1) <= H(D)",
    ]


@pytest.mark.parametrize("model", ["hlp-4", "hlp-16", "unrelated-confounders", "hlp-8"])
def test_classical_models_obey_each_listed_inequality(model):
    rng, graph = random.Random(5), gdag.load(model)
    slacks = [next(c.inequality.slacks()) for c in gdag.inequalities(graph).inequalities]
    for _ in range(10):
        distribution = classical(rng, graph)
        assert min(map(distribution.evaluate, slacks)) > -1e-9


def test_the_list_implies_what_the_whole_program_proves():
    """With no independences and these constraints, only the triangle's theorems follow."""
    rng, graph = random.Random(6), gdag.load("hlp-8")
    cone = listed_cone(gdag.inequalities(graph))
    for _ in range(25):
        terms = random_terms(rng, ["D", "E", "F"])
        assert cone(terms) == shannon_proves(graph, terms), as_text(terms)


def listed_cone(found):
    from scipy.optimize import nnls

    from gdag.dsl.entropies import EntropyTerm

    sets = [frozenset(s) for s in ("D", "E", "F", "DE", "DF", "EF", "DEF")]

    def vector(terms):
        return [
            float(sum(w * sign for w, term in terms for s, sign in term.entropies() if s == wanted))
            for wanted in sets
        ]

    rows = [vector(next(c.inequality.slacks())) for c in found.inequalities]
    matrix = list(zip(*rows, strict=True))
    return lambda terms: (
        nnls(matrix, vector([(w, EntropyTerm(*map(tuple, rest))) for w, *rest in terms]))[1] < 1e-7
    )


def test_latex_keeps_names_as_text(cli, file):
    spec = file('"a_b%" -> X1 -> Λ; X1 <-> Λ')
    text = cli("inequalities", spec, "--latex").out
    assert r"I(\text{a\_b\%}{:}X_{1},{\Lambda}) \leq H(X_{1}) \tag{$*$}" in text


def test_limits_and_bad_input(cli, file):
    assert cli("inequalities", "hlp-8", "--timeout", 0, "--json").json["inequalities"] is None
    assert "depends on" in cli("inequalities", "hlp-16", "--fine-grain", "E=3").err
    assert "up to 8" in cli("inequalities", file("; ".join("ABCDEFGHIJ"))).err
