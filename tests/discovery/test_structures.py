from collections import Counter
from itertools import combinations, product

import networkx as nx
import pytest

import gdag
from gdag.reasoner.discovery import structures as module
from gdag.reasoner.discovery.structures import structures
from helpers.graphs import digraph, mdag, powerset


def independences(graph):
    dag, nodes = digraph(graph), graph.observed
    return frozenset(
        (x, y, *sorted(given))
        for x, y in combinations(nodes, 2)
        for given in powerset(set(nodes) - {x, y})
        if nx.is_d_separator(dag, x, y, given)
    )


def test_the_structures_of_a_pattern_are_those_with_its_independences(monkeypatch):
    monkeypatch.setattr(module, "classify", lambda graph, timeout: graph)
    pairs = list(combinations(range(3), 2))
    arrows = [[pair[::way] for pair, way in zip(pairs, ways, strict=True) if way]
              for ways in product((0, 1, -1), repeat=3)]  # fmt: skip
    dags = [edges for edges in arrows if nx.is_directed_acyclic_graph(nx.DiGraph(edges))]
    graphs = [
        mdag(3, edges, facets) for edges in dags for facets in [*powerset(pairs), [(0, 1, 2)]]
    ]
    sizes = Counter(map(independences, graphs))
    for statements, graph in {independences(graph): graph for graph in graphs}.items():
        found = structures(gdag.discover(oracle=graph))
        assert found.complete
        assert len(set(found.structures)) == sizes[statements]
        assert {independences(structure) for structure in found.structures} == {statements}


def test_whatever_fits_bells_pattern_is_interesting(cli):
    found = cli("discover", "--oracle", "bell", "--structures", "--json").json
    assert [structure["verdict"] for structure in found["structures"]] == ["interesting"] * 9


def test_knowledge_narrows_the_list_to_the_instrumental_graph_and_its_like():
    graph = gdag.parse("A -> B -> C; B <-> C")
    found = structures(
        gdag.discover(oracle=graph, required=[("A", "B"), ("B", "C")], forbidden=[("A", "C")])
    )
    verdicts = {structure.graph: structure.verdict for structure in found.structures}
    assert verdicts[graph] == "interesting"
    assert not any(("A", "->", "C") in structure.edges for structure in verdicts)


def test_a_short_list_says_that_there_are_more():
    found = structures(gdag.parse("A o-o B"), limit=3)
    assert found.complete is False
    assert {s.graph.one_line() for s in found.structures} == {"A -> B", "B -> A", "A <-> B"}


def test_a_pattern_that_nothing_fits_gives_no_structure():
    found = structures(gdag.parse("A o-o B; B o-o C; C o-o D; D o-o A"))
    assert (found.structures, found.complete) == ((), True)


def test_an_undirected_edge_is_refused():
    with pytest.raises(gdag.InputError, match="A -- B"):
        structures(gdag.parse("A -- B"))
