"""The index of the stored tables, and the search that goes beyond them."""

from itertools import combinations
from random import Random

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.comparison import methods, search, tables
from gdag.reasoner.comparison.classes import ordered_mdags
from gdag.reasoner.comparison.direction import Direction

GRAPHS = [graph for graph in ordered_mdags(4) if len(graph.facets) <= 3]


def test_the_index_has_an_entry_for_each_table():
    assert tables.produced(GRAPHS[0]).shape == (len(tables.stored_tables()), 24)


def test_features_describe_a_graph():
    assert all(tables.with_features(tables.features(graph)) == graph for graph in GRAPHS[::20])


def test_the_index_agrees_with_the_search():
    rng, seen = Random(3), set()
    for _ in range(80):
        graph, table, order = rng.choice(GRAPHS), rng.randrange(200), rng.randrange(24)
        found = gdag.support(gdag.Graph.from_dag(graph.dag), tables.arranged(table, order, 4))
        assert found.feasible == tables.produced(graph)[table, order]
        seen.add(found.feasible)
    assert seen == {True, False}


def test_the_search_finds_a_small_support_wherever_a_stored_one_refutes():
    small = sum(len(rows) <= 4 for rows in tables.stored_tables())
    complete = [
        g
        for g in GRAPHS
        if len({tuple(sorted(p)) for s in (*g.arrows, *g.facets) for p in combinations(s, 2)}) == 6
    ]
    rng, refuted = Random(4), 0
    for g, h in (rng.sample(complete, 2) for _ in range(30)):
        expected = (tables.produced(h) & ~tables.produced(g))[:small].any()
        assert (search.search(Direction(g, h), 4, NEVER) is not None) == expected
        refuted += expected
    assert 5 < refuted < 30


def test_the_search_refutes_on_five_nodes(monkeypatch):
    monkeypatch.setattr(methods, "SIMULATION_METHODS", [search.by_small_support])
    rest = "; C -> D -> E"
    result = gdag.compare("A -> B -> C; B <-> C" + rest, "A <- B -> C; A <-> B <-> C" + rest)
    assert result.first_simulates_second is False
    assert gdag.verify(result).valid
