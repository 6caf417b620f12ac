"""The checker catches a fault in each test that a criterion's rule file makes."""

from dataclasses import replace

import pytest

import gdag
from gdag.asp.criterion import criteria, criterion_named
from gdag.asp.rules import RuleFile
from gdag.dsl.dag import GDAG
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.criteria.apply import apply, confirm
from gdag.reasoner.criteria.kind import kind_named
from gdag.reasoner.criteria.kinds.inclusion import inherited

# A piece of the program, what replaces it, a graph, and what the checker then says.
FAULTS = {
    "e-separation": [
        (
            "pair(X, Y) : inseparable(X, Y),",
            "pair(X, Y) : observed(X), observed(Y),",
            "A -> B -> C",
            "an observed set separates",
        ),
        (
            ":- given(cut, Z), deleted(cut, W), precedes(W, Z).",
            "given(cut, V) :- observed(V), not arrow(V, _), not pair(V, _), not pair(_, V).",
            "Z -> X -> Y; X <-> Y; X -> W",
            "descends from a deleted",
        ),
        (", separated(cut, Y).", ".", "hlp-1", "does not separate"),
        (
            "evidence(given, Z) :- given(cut, Z).",
            "evidence(given, Z) :- deleted(cut, Z).",
            "hlp-1",
            "must not meet",
        ),
    ],
    "hlp": [
        ("#edge (X, Y) : h(X, Y).", "evidence(dag, (Y, X)) :- h(X, Y).", "A <-> B <-> C", "cycle"),
        (
            ":- _outer_parent(U, V, F), _copier(W, V, F), not adjacent(U, W).",
            "",
            "hlp-2",
            "but not in the graph",
        ),
        (
            ":- _copier(W, V, F), not member(W, F).",
            "",
            "hard-7",
            "does not share the noise",
        ),
        (":- inseparable(X, Y), not adjacent(X, Y).", "", "hlp-1", "but not in the graph"),
        ("evidence(copies, (W, V))", "evidence(copies, (V, W))", "A <-> B <-> C", "list of copies"),
        (
            ":- noise_in(V, F), member(W, F).",
            ":- noise_in(V, F), observed(W).",
            "A <-> B <-> C",
            "is not a facet",
        ),
    ],
    "independence-pattern": [
        (":- stuck(V), not cannot_be_last(V).", "", "A -> B", "could come last"),
        (
            "evidence(path, (X, Q, V, Y))",
            "evidence(path, (Y, Q, V, X))",
            "X -> Q <-> V <-> Y; Q -> Y",
            "do not force",
        ),
        (
            "not precedes(V, X), not precedes(V, Y).",
            "#true.",
            "X -> Q <-> V -> Y; Q -> Y",
            "is needed to separate",
        ),
    ],
    "perfect-correlation": [
        (":- serves(_, agree).", "", "A -> B", "one source reaches all"),
        ("applies :- tied(agree).", "applies.", "A -> B -> C", "nodes outside"),
        (
            ":- in_set(V, agree).",
            ":- V = #min { W : in_set(W, agree) }, observed(V).",
            "hlp-1",
            "at least two",
        ),
    ],
    "skeleton": [
        (
            "(dag, (X, Y)) :- k(X, Y).",
            "(dag, (X, Y)) :- extra(X, Y).",
            "hlp-1",
            "but not in the graph",
        ),
        (
            "1 :- inseparable(X, Y), X < Y.",
            "1 :- observed(X), observed(Y), X < Y.",
            "A -> B -> C",
            "the graph separates",
        ),
        ("k(X, Y), not adjacent(X, Y) }", "k(X, Y) }", "A -> B", "do not differ"),
    ],
    "three-outcome": [
        (":- serves(R, I), serves(R, J), I < J.", "", "A -> B", "serves two"),
        ("tied(1), tied(2), tied(3).", "#true.", "A -> B -> C", "nodes outside"),
        (":- observed(V), 1 { in_set(V, I) } 1.", "", "A -> B -> C", "exactly one set"),
        (
            "(differ(I), V) :- in_set(V, I).",
            "(differ(I), V) :- in_set(V, I), I < 3.",
            "hlp-1",
            "none of them empty",
        ),
    ],
    "switch": [
        (":- in_j(R), not keeps_mode(R).", "", "A -> B", "condition 1"),
        (":- in_j(R), not keeps_value(R).", "", "A <-> B <-> C", "condition 1"),
        (":- in_l(R), not hidden(R).", "", "A -> B", "condition 2"),
        ("applies :- tied(S) : node_set(S).", "applies.", "A -> B -> C", "nodes outside"),
        (
            "evidence(plain, V) :- plain(V).",
            "evidence(plain, V) :- in_set(V, live).",
            "hard-7",
            "none also switched",
        ),
    ],
}


def dag_of(text):
    return (gdag.parse(text) if " " in text else gdag.load(text)).dag


@pytest.mark.parametrize(
    ("name", "old", "new", "graph", "reason"),
    [(name, *fault) for name, faults in FAULTS.items() for fault in faults],
)
def test_a_broken_rule_is_caught(name, old, new, graph, reason):
    criterion = criterion_named(name)
    assert old in criterion.program()
    broken = RuleFile("broken.lp", criterion.program().replace(old, new), {})
    with pytest.raises(Rejected, match=reason):
        apply(replace(criterion, file=broken), dag_of(graph))


@pytest.mark.parametrize(
    "name", ["e-separation", "perfect-correlation", "skeleton", "switch", "three-outcome"]
)
def test_a_wrong_witness_is_caught(monkeypatch, name):
    criterion = criterion_named(name)
    # The table loses all its rows but one.
    monkeypatch.setattr(
        "gdag.reasoner.criteria.evidence.sorted", lambda rows: [min(rows)], raising=False
    )
    with pytest.raises(Rejected, match=r"witness|sum to 1"):
        apply(criterion, dag_of(criterion.fires_on[0]))


def test_a_part_that_loses_an_edge_is_caught(monkeypatch):
    whole = GDAG.part

    def without_the_edge(dag, kept):
        part = whole(dag, kept)
        edges = [edge for edge in part.edges if part.named(edge) != ("W", "Y")]
        return replace(part, edges=tuple(edges))

    monkeypatch.setattr(GDAG, "part", without_the_edge)
    graph = gdag.parse("W -> X -> Y; X <-> Y; W -> Y; a -> b -> c -> d; c <-> d")
    with pytest.raises(Rejected):
        gdag.classify(graph)


@pytest.mark.parametrize(
    ("smaller", "reason"),
    [
        ("A -> B -> C; B <-> C; A -> C", "lacks an edge"),
        ("A -> B -> C; B <-> C; A <-> C", "lacks a facet"),
        ("A -> B -> C", "does not separate"),
    ],
)
def test_a_graph_that_is_wrongly_taken_to_lie_inside_another_is_caught(smaller, reason):
    larger = dag_of("A -> B -> C; B <-> C")
    certificate = inherited(larger, apply(criterion_named("e-separation"), larger))
    with pytest.raises(Rejected, match=reason):
        confirm(dag_of(smaller), certificate, "interesting")


@pytest.mark.parametrize("criterion", criteria(), ids=str)
def test_a_header_agrees_with_its_kind(criterion):
    kind = kind_named(criterion.certificate)
    assert kind.proves == criterion.proves
    assert kind.proposes == criterion.file.header.get("proposes", False)
