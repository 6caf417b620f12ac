"""Break each test that the search makes, and see the checker catch the answer."""

import pytest

import gdag
from gdag.asp.rules import program
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.morality import decision, solving
from gdag.reasoner.morality.conditions import Conditions
from gdag.reasoner.morality.families import Families
from gdag.reasoner.morality.problem import NumberedGraph
from gdag.reasoner.morality.search import ParentSearch

SQUARE = "a -- b -- d -- c -- a"
HOUSE = f"{SQUARE}; c -- e -- d"


@pytest.fixture
def by_search(monkeypatch):
    monkeypatch.setattr(decision, "SMALL", 0)


def test_a_search_that_marries_anyone_is_caught(monkeypatch, by_search):
    monkeypatch.setattr(NumberedGraph, "non_adjacent", lambda self, nodes: None)
    with pytest.raises(Rejected, match="gains"):
        gdag.moral(gdag.parse(SQUARE))


@pytest.mark.parametrize("option", ["required", "forbidden"])
def test_a_search_that_forgets_the_given_arrows_is_caught(monkeypatch, by_search, option):
    graph = gdag.parse("a -- b")
    ((a, b),) = gdag.moral(graph).dag
    whole = NumberedGraph.of
    monkeypatch.setattr(NumberedGraph, "of", lambda size, edges, *_: whole(size, edges))
    with pytest.raises(Rejected, match=option):
        gdag.moral(graph, **{option: [(b, a) if option == "required" else (a, b)]})


def test_a_search_that_overlooks_marriages_is_caught(monkeypatch, by_search):
    monkeypatch.setattr(Families, "marriageable", lambda self, a, ends: set())
    monkeypatch.setattr(Families, "explainers", lambda self, v, u: [u])
    with pytest.raises(Rejected, match="not forced"):
        gdag.moral(gdag.parse(HOUSE))


def test_a_search_that_skips_the_second_case_is_caught(monkeypatch, by_search):
    def give_up(self, obstacle, uses):
        self.proof = [*(level.split for level in self._levels), obstacle]

    monkeypatch.setattr(ParentSearch, "_back_up", give_up)
    with pytest.raises(Rejected, match="not refuted"):
        gdag.moral(gdag.reduce([[1], [-1]]))


@pytest.mark.parametrize(
    ("rule", "graph"),
    [
        (":- picks(V, A), picks(V, B), A < B, not adjacent(A, B).", SQUARE),
        ("settled(A, B) :- married(A, B).\nsettled(B, A) :- married(A, B).", HOUSE),
    ],
)
def test_a_rule_file_that_lacks_a_rule_gives_no_answer(monkeypatch, rule, graph):
    text = program("morality/moral")
    assert rule in text
    monkeypatch.setattr(solving, "program", lambda name: text.replace(rule, ""))
    with pytest.raises(gdag.errors.BugError):
        gdag.moral(gdag.parse(graph))


@pytest.mark.parametrize(
    ("test", "wrong", "name", "model"),
    [
        ("chordal", True, "chordal", "g1"),
        ("cycles_meet_exterior_cliques", lambda self: True, "exterior-cliques", "g0"),
        ("web", lambda self: True, "web", "g2"),
        ("cycle_without_triangle", lambda self: [0, 1], "cycle-without-triangle", "g3"),
        ("exterior_cliques", [], "no-exterior-clique", "g3"),
    ],
)
def test_a_wrong_quick_test_does_not_verify(monkeypatch, test, wrong, name, model):
    monkeypatch.setattr(Conditions, test, wrong)
    answer = gdag.moral(gdag.load(f"verma-pearl-{model}"))
    assert f"{name} does not apply" in gdag.verify(answer).reason
