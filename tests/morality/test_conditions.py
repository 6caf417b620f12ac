"""The paper's examples and quick tests, against their definitions by brute force."""

from collections import Counter
from functools import cache
from itertools import combinations

import networkx as nx
import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.checker import moral_conditions
from gdag.reasoner.checker.morality import UndirectedGraph
from gdag.reasoner.morality.conditions import Conditions
from gdag.reasoner.morality.problem import NumberedGraph
from helpers.morality import undirected


def exterior_cliques(graph):
    closed = [{v, *graph[v]} for v in graph]
    return [c for c in closed if all(graph.has_edge(a, b) for a, b in combinations(c, 2))]


def is_web(sets):
    others = ((s, [t for t in sets if t is not s]) for s in sets)
    return not sets or any(s.difference(*rest) and is_web(rest) for s, rest in others)


@cache
def marked_elimination(edges, marked=frozenset()):
    """Theorem 5.1 as printed: the outcomes of all its runs."""
    if not edges:
        return {True}
    graph, outcomes = nx.Graph(map(tuple, edges)), set()
    for v in graph:
        among = {frozenset(pair) for pair in combinations(graph[v], 2)}
        if among <= edges:
            left = frozenset(edge for edge in edges if v not in edge)
            # Removing an extreme node never closes off another run, so one order is enough.
            return marked_elimination(left, (marked | among) & left)
    for edge in marked:
        outcomes |= marked_elimination(edges - {edge}, marked - {edge})
    return outcomes or {False}


def by_definition(graph):
    cycles = [c for c in nx.chordless_cycles(graph) if len(c) > 3]
    holes = [[{a, b} for a, b in nx.utils.pairwise(cycle, cyclic=True)] for cycle in cycles]
    exterior = exterior_cliques(graph)
    return {
        "chordal": not holes,
        "exterior-cliques": all(any(e <= c for e in hole for c in exterior) for hole in holes),
        "web": is_web([set(clique) for clique in nx.find_cliques(graph)]),
        "cycle-without-triangle": any(
            not any(set(graph[a]) & set(graph[b]) for a, b in hole) for hole in holes
        ),
        "no-exterior-clique": not exterior,
    }


def edges_of(graph):
    return frozenset(frozenset((a, b)) for a, _, b in graph.edges)


def test_only_proposition_3_2_fails_on_graphs_of_up_to_seven_nodes():
    wrong = Counter()
    for graph in nx.graph_atlas_g()[1:]:
        expected = by_definition(graph)
        ours = Conditions(NumberedGraph.of(len(graph), graph.edges), NEVER)
        named = undirected(graph, graph.edges)
        checker = UndirectedGraph(named.nodes, [(a, b) for a, _, b in named.edges], NEVER)
        assert list(expected.values()) == [
            ours.chordal,
            ours.cycles_meet_exterior_cliques(),
            ours.web(),
            bool(ours.cycle_without_triangle()),
            not ours.exterior_cliques,
        ]
        assert list(expected.values()) == [
            moral_conditions.chordal(checker),
            moral_conditions.cycles_meet_exterior_cliques(checker),
            moral_conditions.web(checker),
            moral_conditions.cycle_without_triangle(checker),
            moral_conditions.no_exterior_clique(checker),
        ]
        moral = gdag.moral(named).moral
        for name, says in zip(expected, [True, True, True, False, False], strict=True):
            if expected[name] and says != moral:
                wrong[name, len(graph)] += 1
        assert (True in marked_elimination(edges_of(named))) == moral
    assert set(wrong) == {("exterior-cliques", 7)}


def test_two_squares_with_a_triangle_on_their_shared_edge_refute_proposition_3_2():
    answer = gdag.moral(gdag.parse("a -- b -- c -- d -- e -- f -- a; b -- e -- g -- b"))
    assert (answer.moral, list(answer.tests)) == (False, ["exterior-cliques"])
    assert "not enough" in str(answer)
    assert gdag.verify(answer).valid


@pytest.mark.parametrize(
    ("name", "moral", "tests"),
    [
        ("g0", False, {"cycle-without-triangle", "no-exterior-clique"}),  # Example 2.4
        ("g1", True, {"exterior-cliques", "web", "marked-elimination"}),  # 2.4, and not chordal
        ("g2", True, {"exterior-cliques", "marked-elimination"}),  # 3.4: moral, and no web
        ("g3", False, set()),  # 4.3: it passes both necessary conditions
    ],
)
def test_the_papers_examples(name, moral, tests):
    answer = gdag.moral(gdag.load(f"verma-pearl-{name}"))
    assert (answer.moral, set(answer.tests)) == (moral, tests)
    assert gdag.verify(answer).valid


def test_marked_elimination_can_fail_on_the_moral_graph_of_example_5_2():
    graph = gdag.load("verma-pearl-g4")
    assert marked_elimination(edges_of(graph)) == {True, False}
    assert gdag.moral(graph).moral


def test_a_long_cycle_is_found_and_shown_in_short():
    answer = gdag.moral(undirected((), nx.cycle_graph(400).edges))
    assert "…" in answer.tests["cycle-without-triangle"]
    assert gdag.verify(answer).valid
