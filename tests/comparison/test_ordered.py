"""Ordered supports tell apart graphs that every stored support leaves together."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import gdag
from gdag.reasoner.comparison import methods, ordered
from gdag.reasoner.core.confirm import Rejected

WEAKER = "A -> {B C}; B -> {C D}; A <-> {B C}; D <-> {B C}"
STRONGER = "B -> {C D}; latent U; U -> {A B C}; D <-> {B C}"
KEY = "first_simulates_second"


@pytest.fixture(scope="module")
def answer():
    return gdag.compare(WEAKER, STRONGER).to_json()


def test_an_order_refutes_where_its_support_does_not(answer):
    proof = answer["certificate"][KEY]
    assert (answer[KEY], answer["second_simulates_first"]) == (False, True)
    assert proof["kind"] == "ordered-support"
    assert gdag.support(WEAKER, proof["table"]["rows"]).feasible is True


def test_the_models_outcomes_are_as_rare_as_the_proof_needs(answer):
    proof = answer["certificate"][KEY]
    k, m, hybrids = 6, len(proof["sources"]), 6**4
    rare = [Fraction(1, 2 ** (m + 2) * m * hybrids) ** (m + 1) ** i for i in range(k - 1)]
    p = Counter()
    for chances, row in zip(product([1 - sum(rare), *rare], repeat=m), proof["gives"], strict=True):
        p[row] += prod(chances)
    for i in range(k - 1):
        assert hybrids * sum(p[j] for j in range(i + 1, k)) < prod(p[j] for j in range(i + 1))


def test_a_damaged_certificate_is_rejected(answer):
    proof = answer["certificate"][KEY]
    for change in (
        {"table": proof["table"] | {"rows": proof["table"]["rows"][::-1]}},
        {"gives": [0] * len(proof["gives"])},
        {"gives": [max(world) for world in product(range(6), repeat=3)]},
        {"gives": proof["gives"][1:]},
        {"sources": [["A", "B", "C", "D"]] * 3},
    ):
        certificate = answer["certificate"] | {KEY: proof | change}
        assert gdag.verify(answer | {"certificate": certificate}).valid is False
    same = answer | {"graph": answer["second_graph"]}
    assert "both graphs" in gdag.verify(same).reason


def test_a_labelling_that_the_search_misses_is_caught(monkeypatch):
    right = ordered.Labellings.without
    monkeypatch.setattr(methods, "SIMULATION_METHODS", [ordered.by_stored_order])
    monkeypatch.setattr(
        ordered.Labellings,
        "without",
        lambda self, barred: None if len(self.sources) == 4 else right(self, barred),
    )
    with pytest.raises(Rejected):
        gdag.compare(WEAKER, STRONGER)
