"""Verdicts of `check`, against known cases and the theorems of Fine and Pearl."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import gdag
from gdag import Distribution
from helpers.graphs import random_mdag
from helpers.tables import cases, exact, model_gives, noisy, random_classical, rounded, sample

BITS = list(product((0, 1), repeat=2))


def table_of(name):
    return Distribution.of(gdag.parse(cases()[name]["graph"]), cases()[name]["table"])


def box(visibility, flips=(0, 0, 0)):
    """The probability of (a, b, x, y) in a PR box with white noise."""
    v, (i, j, k) = Fraction(visibility), flips
    return {
        (a, b, x, y): (1 + v * (-1) ** (a + b + (x ^ i) * (y ^ j) + k)) / 16
        for a, b, x, y in product((0, 1), repeat=4)
    }


@pytest.mark.parametrize("name", cases())
def test_each_known_case_is_right_and_verifies(name):
    case = cases()[name]
    found = gdag.check(case["graph"], case["table"], timeout=300)
    if found.distribution.kind == "sample" and case["classical"]:
        assert (found.in_C, found.frequencies_classical) == (None, True)
    else:
        assert found.in_C is case["classical"]
    assert gdag.verify(found).valid
    if case["classical"] and name not in ("planar-16-local", "triangle-ejm-40"):
        assert model_gives(found.graph, found.model) == found.distribution.probabilities


def test_a_bell_table_is_classical_exactly_if_it_obeys_chsh():
    rng, verdicts = random.Random(1), Counter()
    for _ in range(40):
        chances = Counter(box(1, [rng.randrange(2) for _ in range(3)]))
        for _ in range(rng.randint(1, 5)):
            f, g, weight = rng.choice(BITS), rng.choice(BITS), Fraction(rng.randint(1, 9), 8)
            chances.update({(f[x], g[y], x, y): weight for x, y in BITS})
        means = [
            4 * sum((-1) ** (a + b) * chances[a, b, x, y] for a, b in BITS) / chances.total()
            for x, y in BITS
        ]
        chsh = max(abs(sum(means) - 2 * mean) for mean in means)
        found = gdag.check("bell", exact("ABXY", chances))
        assert found.in_C is (chsh <= 2)
        assert found.in_C or (found.lhs, found.rhs) == (pytest.approx(float(chsh)), 2)
        verdicts[found.in_C] += 1
    assert min(verdicts[True], verdicts[False]) > 4


def test_a_binary_instrumental_table_is_classical_exactly_if_it_obeys_pearl():
    rng, verdicts = random.Random(2), Counter()
    for _ in range(40):
        weights = {(z, *cell): rng.choice([0, 1, 1, 3, 12]) for z in (0, 1) for cell in BITS}
        weights[0, 0, 0] += 1
        weights[1, 1, 1] += 1
        totals = [sum(weights[z, x, y] for x, y in BITS) for z in (0, 1)]
        pearl = max(
            sum(max(Fraction(weights[z, x, y], totals[z]) for z in (0, 1)) for y in (0, 1))
            for x in (0, 1)
        )
        found = gdag.check("instrumental", Distribution(("Z", "X", "Y"), weights))
        assert found.in_C is (pearl <= 1)
        assert found.in_C or found.certificate["name"] == "Pearl"
        verdicts[found.in_C] += 1
    assert min(verdicts[True], verdicts[False]) > 4


@pytest.mark.parametrize("seed", range(16))
def test_no_classical_table_is_refuted_however_it_is_written(seed):
    rng = random.Random(seed)
    models = ["bell", "instrumental", "verma", "evans", "triangle", "hlp-15", "hlp-20", "bilocal"]
    graph = gdag.load(models[seed]) if seed < 8 else random_mdag(rng, 4, facets=2)
    table = random_classical(rng, graph, zeros=seed % 3 == 0)
    for written in (table, rounded(table, rng.randint(3, 6)), sample(rng, table, 2000)):
        found = gdag.check(graph, written, timeout=0.5)
        assert found.in_C is not False, found


@pytest.mark.parametrize(("excess", "in_c"), [(0, True), (1, False), (-1, True)])
def test_the_side_of_a_facet_is_told_at_any_distance(excess, in_c):
    table = exact("ABXY", box(Fraction(1, 2) + Fraction(excess, 10**30)))
    assert gdag.check("bell", table).in_C is in_c


@pytest.mark.parametrize("name", ["i3322", "bonet", "evans", "pienaar-15"])
def test_a_violation_survives_the_noise_that_is_stated(name):
    graph, table = cases()[name]["graph"], table_of(name)
    found = gdag.check(graph, table)
    mixed = noisy(table, 1 - Fraction(str(found.comparison.noise)))
    assert found.comparison.noise > 0
    assert gdag.check(graph, mixed).in_C is False


def test_one_refuted_district_refutes_the_table_and_a_model_needs_all():
    graph = "X -> A <-> B <- Y; A -> C <-> D <- B"
    assert gdag.check(graph, "B = A xor X*Y; D = C").in_C is False
    assert gdag.check(graph, "B = A; D = C xor A*B; X, Y ~ bit").in_C is True
    found = gdag.check("X -> A <-> B <- Y; Z -> C <-> D <- W", "B = A; D = C xor Z*W; X, Y ~ bit")
    assert (found.in_C, found.lhs) == (False, 4)
    assert "W=0,Z=0" in found.inequality or "Z=0,W=0" in found.inequality


def test_a_setting_that_never_occurs_constrains_nothing():
    chances = {row: p for row, p in box(1).items() if row[2:] != (1, 1)}
    found = gdag.check("X -> A <-> B <- Y; X -> Y", exact("ABXY", chances))
    assert found.in_C is True


@pytest.mark.parametrize("model", ["bell", "instrumental", "triangle"])
def test_the_quantum_tables_of_gap_are_refuted(model):
    found = gdag.check(model, gdag.gap(model).distribution)
    assert (found.in_I, found.in_C, found.unit) == (True, False, "probability")


@pytest.mark.parametrize(
    ("name", "places"),
    [
        *[("chsh-tsirelson", 3), ("chsh-pr-half", 4), ("i3322", 5), ("cglmp-3-local", 4)],
        *[("bonet", 4), ("verma", 4), ("bilocal-swapping", 5), ("triangle-w-85", 4)],
        *[("triangle-w-59", 4), ("mermin-3", 5)],
    ],
)
def test_a_rounded_table_keeps_its_verdict(name, places):
    found = gdag.check(cases()[name]["graph"], rounded(table_of(name), places))
    assert (found.distribution.kind, found.in_C) == ("rounded", cases()[name]["classical"])
    assert not found.in_C or "within that rounding" in " ".join(str(found).split())


@pytest.mark.parametrize(
    ("name", "size"),
    [("chsh-tsirelson", 1500), ("bonet", 3000), ("verma", 3000), ("triangle-w-85", 10**5)],
)
def test_a_large_sample_is_refuted_and_a_small_one_is_not(name, size):
    graph, rng = cases()[name]["graph"], random.Random(0)
    small, large = (gdag.check(graph, sample(rng, table_of(name), n)) for n in (60, size))
    assert (small.in_C, large.in_C, large.frequencies_classical) == (None, False, False)
    assert large.comparison.p <= 0.001


def test_a_sample_is_never_called_classical():
    found = gdag.check("A -> B", "A,B\n0,0\n1,1\n0,1\n")
    assert (found.in_I, found.in_C, found.frequencies_classical) == (True, None, True)
    assert found.to_json()["frequencies_classical"] is True


def test_the_level_of_a_sample_allows_for_all_its_tests():
    found = gdag.check("A; B", {(0, 0): 100, (1, 1): 100})
    assert "refuted with a chance of at most 0.004" in " ".join(str(found).split())
    assert gdag.verify(found).reason.endswith("at the level 0.004 (up to 4 tests, each at 0.001)")
