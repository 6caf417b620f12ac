"""Districts, factors and strategies, and the inequalities that have names."""

import random
from itertools import product

import networkx as nx
import numpy as np
import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.linear.elimination import elimination_order, maximise
from gdag.reasoner.linear.famous import famous
from gdag.reasoner.linear.levels import levels
from gdag.reasoner.linear.network import Network, Part
from gdag.reasoner.linear.scenario import Scenario
from gdag.reasoner.structure.projection import mdag
from helpers.graphs import random_mdag


def network(graph, **sizes):
    return Network(mdag(graph.dag), [range(sizes.get(v, 2)) for v in graph.observed], NEVER)


def scenario(model, **sizes):
    found = network(gdag.load(model), **sizes)
    return Scenario(found, [Part(max(found.districts, key=len))])


def vertices(found):
    return np.unique(found.columns(found.all_strategies()), axis=0)


def test_districts_are_the_components_of_the_facets():
    rng = random.Random(0)
    for _ in range(30):
        found = network(random_mdag(rng, 6, facets=2))
        joined = nx.empty_graph(6)
        for facet in found.facets:
            nx.add_path(joined, facet)
        assert set(map(frozenset, found.districts)) == set(
            map(frozenset, nx.connected_components(joined))
        )


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("X -> Y; X <-> Y", {"XY", "X"}),  # The bow: the effect of X on Y is not identified.
        ("X -> M -> Y; X <-> Y", {"XY", "X", "Y"}),  # The front door.
        ("A <-> B <-> C; B -> {A C}", {"ABC", "AB", "BC", "B"}),
    ],
)
def test_the_parts_are_the_sets_with_an_identified_factor(text, parts):
    found = network(gdag.parse(text))
    named = [[found.names[v] for v in p.nodes] for p in found.parts(max(found.districts, key=len))]
    assert set(map(frozenset, named)) == set(map(frozenset, parts))


@pytest.mark.parametrize(
    ("model", "sizes", "count"),
    [("bell", {}, 16), ("bell", {"A": 3, "B": 3}, 81), ("instrumental", {"Z": 3}, 28)],
)
def test_the_polytope_has_the_known_number_of_vertices(model, sizes, count):
    assert len(vertices(scenario(model, **sizes))) == count


@pytest.mark.parametrize(
    ("model", "sizes", "names"),
    [
        ("bell", {}, {"CHSH"}),
        ("bell", {"X": 3, "A": 3, "B": 3}, {"CHSH"}),
        ("instrumental", {"Z": 3}, {"Pearl", "Bonet"}),
        ("instrumental", {"X": 3, "Y": 3}, {"Pearl"}),
    ],
)
def test_a_named_inequality_is_a_facet(model, sizes, names):
    found, rng, seen = scenario(model, **sizes), np.random.default_rng(0), set()
    corners = vertices(found)
    for _ in range(30):
        for coefficients, bound, written in famous(found, rng.random(found.rows)):
            tight = corners[corners @ coefficients == bound]
            assert (corners @ coefficients).max() == bound
            assert np.linalg.matrix_rank(tight) == np.linalg.matrix_rank(corners) - 1
            again = [f for f in famous(found, tight.mean(0)) if f.written.name == written.name]
            assert again[0].coefficients @ tight.mean(0) == pytest.approx(bound)
            seen.add(written.name)
    assert seen == names


def test_elimination_finds_the_maximum_of_all_assignments():
    rng = np.random.default_rng(0)
    for _ in range(40):
        sizes = rng.integers(1, 4, 6).tolist()
        scopes = {
            tuple(sorted(rng.choice(6, rng.integers(1, 4), False).tolist())) for _ in range(7)
        }
        tables = {s: rng.integers(-9, 9, [sizes[x] for x in s]).astype(float) for s in scopes}
        scores = {
            values: sum(t[tuple(values[x] for x in s)] for s, t in tables.items())
            for values in product(*map(range, sizes))
        }
        top, values = maximise(tables, elimination_order(tables, sizes), sizes, NEVER)
        assert top == max(scores.values()) == scores[tuple(values)]


def test_constant_nodes_do_not_make_large_inflations_look_small():
    triangle = gdag.load("triangle")
    constant, binary = network(triangle, A=1, B=1, C=1), network(triangle)
    assert levels(constant, (0, 1, 2)) == levels(binary, (0, 1, 2))
