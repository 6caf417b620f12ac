import random

import networkx as nx
import numpy as np
import pytest

import gdag
from helpers.graphs import digraph, random_mdag


def pattern(text, **knowledge):
    return gdag.discover(oracle=gdag.parse(text), **knowledge).pattern.one_line()


@pytest.mark.parametrize("method", ["fci", "ic-star", "exact"])
def test_coming_first_does_not_make_a_cause(method):
    hidden, a, b = np.random.default_rng(0).normal(size=(3, 500))
    found = gdag.discover({"A": hidden + a, "B": hidden + b}, tiers=["A", "B"], method=method)
    assert found.edges == (("A", "o->", "B"),)


def test_knowledge_spreads_by_the_rules():
    assert pattern("A -> B -> C", tiers=["A", "B"]) == "A o-> B; B -> C"
    assert pattern("A -> B -> C", required=[("C", "B")]) == "B -> A; C -> B"


def test_a_forbidden_arrow_leaves_other_ways_open():
    assert pattern("A <-> B", forbidden=[("A", "B")]) == "B o-> A"
    # Here A does cause B, so an arrowhead at A would be false.
    assert "A o-o B" in pattern("A -> C -> B; C <-> B", forbidden=[("A", "B")])


def test_true_knowledge_never_gives_a_false_mark():
    rng = random.Random(5)
    for _ in range(60):
        graph = random_mdag(rng, 6, 0.4, 2)
        dag = digraph(graph)
        order = [v for v in nx.topological_sort(dag) if v in graph.observed and rng.random() < 0.5]
        pairs = [(a, b) for a in graph.observed for b in graph.observed if a != b]
        found = gdag.discover(
            oracle=graph,
            tiers=[order[:2], order[2:]],
            required=[p for p in pairs if dag.has_edge(*p) and rng.random() < 0.2],
            forbidden=[p for p in pairs if not dag.has_edge(*p) and rng.random() < 0.4],
        )
        assert not found.conflicts
        for mark in found.marks:
            assert nx.has_path(dag, mark.at, mark.other) == (mark.mark == "tail")


def test_knowledge_wins_a_conflict_and_reports_it():
    found = gdag.discover(oracle=gdag.parse("A -> C <- B; D"), required=[("C", "A"), ("A", "D")])
    assert {("C", "->", "A"), ("A", "->", "D")} <= set(found.edges)
    assert any("A _||_ D" in conflict for conflict in found.conflicts)
    assert any("No arrowhead was put at C" in conflict for conflict in found.conflicts)


def test_tetrads_format_is_read_whole(file):
    text = (
        "/knowledge\r\naddtemporal\r\n\r\n2* B1 b2\r\n1- A gone\r\n3 C\r\n\r\n"
        "forbiddirect\r\nC D\r\nrequiredirect\r\nA B*\r\nforbiddengroup\r\nD\r\nA C\r\n"
    )
    found = gdag.discover(oracle=gdag.parse("A -> {B1 B2} -> C; D"), knowledge=file(text))
    a, b1, b2, c, d = range(5)
    assert found.knowledge.tier == {a: 0, b1: 1, b2: 1, c: 2}
    assert found.knowledge.required == {(a, b1), (a, b2)}
    assert found.knowledge.forbidden == {(b1, b2), (b2, b1), (a, c), (c, d), (d, a), (d, c)}
    assert found.knowledge.unused == ("gone",)


@pytest.mark.parametrize(
    ("text", "line", "word"),
    [
        ("addtemporl\n1 A", 1, "addtemporal"),
        ("addtemporal\n1 A\n2 A", 3, "two tiers"),
        ("addtemporal\nA B", 2, "number"),
        ("requiredirect\nA B C", 2, "two names"),
        ("requiredirect\nA B\nB C\nC A", 4, "cycle"),
        ("requiredirect\nA B\nforbiddirect\nA B", 2, "forbidden"),
        ("addtemporal\n1 C\n2 A\nrequiredirect\nA B\nB C", 6, "earlier tier"),
        ("addtemporal\n1 X\n2 Y", 2, "no name"),
    ],
)
def test_faulty_knowledge_is_refused_at_its_line(file, text, line, word):
    with pytest.raises(gdag.InputError, match=word) as caught:
        pattern("A -> B -> C", knowledge=file(text))
    assert caught.value.place.line == line


@pytest.mark.parametrize("line", ["A _||_ A", "A -> B", "A _||_ | C", "A _||_ B deleting C"])
def test_a_faulty_statement_is_refused_at_its_line(cli, file, line):
    run = cli("discover", "--statements", file(f"A _||_ D\n{line}\n"))
    assert (run.status, ":2: " in run.err) == (2, True)


def test_a_misspelt_name_in_an_option_is_refused(cli):
    run = cli("discover", "--oracle", "hlp-2", "--tier", "B,Q", "--tier", "D")
    assert (run.status, "no variable Q" in run.err) == (2, True)


def test_after_comma_a_name_may_hold_spaces(file):
    text = (
        '/knowledge comma\naddtemporal\n0 blood pressure, age\n1 stroke\nrequiredirect\nage, "a, b"'
    )
    graph = gdag.parse('"blood pressure" -> stroke; age -> "a, b"')
    found = gdag.discover(oracle=graph, knowledge=file(text))
    assert set(found.edges) == {("blood pressure", "o->", "stroke"), ("age", "->", "a, b")}
    assert not found.knowledge.unused


def test_a_tier_structure_is_an_order_of_its_own(file):
    text = "addtemporal\n1 A\n2 B\ntierstructure Site 2\n1 C\n2* D A\ntierstructure\n1 B\n2 C\n"
    found = gdag.discover(oracle=gdag.parse("A -> B; C -> D"), knowledge=file(text))
    assert found.pattern.one_line() == "A o-> B; C o-> D"
    assert found.knowledge.forbidden == {(0, 2), (3, 2), (0, 3), (3, 0), (2, 1)}
