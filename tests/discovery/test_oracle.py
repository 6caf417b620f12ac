"""Perfect tests must give the pattern that listing every equivalent graph gives."""

import random
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.data.statistics.sample import Outcomes
from gdag.reasoner.discovery.exact import best_fit
from gdag.reasoner.discovery.knowledge import Knowledge
from gdag.reasoner.discovery.search import find_skeleton
from gdag.reasoner.discovery.skeleton import all_tests
from helpers.graphs import all_mdags, digraph, powerset, random_gdag, random_mdag

# X and Y are separated only by {U, V, Z}, and Z is next to neither.
DISTANT = "X <-> U; U -> Y; Y <-> V; V -> X; Z -> U; Z -> V"


def ends(graph):
    """The sign at b of each edge from a to b: "<" or ">" for an arrowhead, "-" or "o"."""
    found = {(a, b): mark[-1] for a, mark, b in graph.edges}
    return found | {(b, a): mark[0].replace("<", ">") for a, mark, b in graph.edges}


def ancestral_graphs(nodes, pairs, kinds, keep=lambda edges: True):
    for marks in product(kinds, repeat=len(pairs)):
        edges = [(b, "->", a) if m == "<-" else (a, m, b)
                 for (a, b), m in zip(pairs, marks, strict=True) if m]  # fmt: skip
        if keep(edges):
            dag = nx.DiGraph([(a, b) for a, mark, b in edges if mark == "->"])
            dag.add_nodes_from(nodes)
            if nx.is_directed_acyclic_graph(dag) and not any(
                nx.has_path(dag, a, b) or nx.has_path(dag, b, a) for a, m, b in edges if m == "<->"
            ):
                yield gdag.Graph(nodes, edges)


def separations(graph):
    dag, nodes = digraph(graph), graph.observed
    for x, y in combinations(nodes, 2):
        if (x, y) not in ends(graph):
            sets = powerset(v for v in nodes if v not in (x, y))
            yield from ((x, y, *sorted(z)) for z in sets if nx.is_d_separator(dag, x, y, z))


def shared_marks(graphs):
    marks = [ends(graph) for graph in graphs]
    return {e: m if all(o[e] == m for o in marks) else "o" for e, m in marks[0].items()}


@cache
def classes(n):
    """The maximal ancestral graphs on n labelled nodes, by their independences."""
    nodes, found = "ABCD"[:n], defaultdict(list)
    pairs = list(combinations(nodes, 2))
    for graph in ancestral_graphs(nodes, pairs, ["", "->", "<-", "<->"]):
        statements = tuple(separations(graph))
        if len({s[:2] for s in statements}) + len(graph.edges) == len(pairs):
            found[statements].append(graph)
    return found


def assert_sound(graph, pattern):
    dag = digraph(graph)
    for (a, b), sign in ends(pattern).items():
        assert sign == "o" or nx.has_path(dag, b, a) == (sign == "-"), graph.one_line()


@pytest.mark.parametrize(("n", "total", "by_ic_star"), [(2, 2, 2), (3, 11, 11), (4, 248, 176)])
def test_fci_finds_the_whole_pattern_and_ic_star_often_does(n, total, by_ic_star):
    complete = 0
    for members in classes(n).values():
        expected = shared_marks(members)
        assert ends(gdag.discover(oracle=members[-1]).pattern) == expected
        pearl = ends(gdag.discover(oracle=members[0], method="ic-star").pattern)
        assert pearl.keys() == expected.keys()
        assert all(sign in ("o", expected[end]) for end, sign in pearl.items())
        complete += pearl == expected
    assert (len(classes(n)), complete) == (total, by_ic_star)


def test_no_mark_is_wrong_on_structures_with_larger_facets():
    for graph in all_mdags(3) + [
        random_mdag(random.Random(seed), 4, facets=2) for seed in range(60)
    ]:
        assert_sound(graph, gdag.discover(oracle=graph).pattern)


def test_statements_and_the_exact_method_find_the_same_pattern():
    for statements, members in list(classes(4).items())[::8]:
        lines = [f"{x} _||_ {y} | {', '.join(given)}" for x, y, *given in statements]
        for method in ("fci", "exact"):
            found = gdag.discover(statements=[*lines, *"ABCD"], method=method)
            assert (ends(found.pattern), found.conflicts) == (shared_marks(members), ())


def test_the_exact_method_overrules_no_more_weight_than_it_must():
    rng = random.Random(4)
    for _ in range(10):
        weights = {test: rng.choice([-9, -5, -2, 1, 3, 7]) for test in all_tests(4)}
        named = {tuple("ABCD"[v] for v in (*e, *given)): w for (e, given), w in weights.items()}
        gains = {statements: sum(map(named.get, statements)) for statements in classes(4)}
        best = [shared_marks(classes(4)[s]) for s in gains if gains[s] == max(gains.values())]
        skeleton, _, _, ties = best_fit("ABCD", weights, Knowledge(), NEVER)
        assert ties == len(best)
        edges = {("ABCD"[a], "ABCD"[b]) for a, b in skeleton.edges}
        assert edges == {(a, b) for marks in best for a, b in marks if a < b}


def colliders(edges):
    heads = {(a, b) for a, _, b in edges} | {(b, a) for a, mark, b in edges if mark == "<->"}
    joined = {frozenset((a, b)) for a, _, b in edges}
    return {(a, b, c) for a, b in heads for c, d in heads
            if b == d and a < c and {a, c} not in joined}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("A -> B; C -> B; D -> A; D -> C; D -> B; B -> E", "kite"),
        ("T -> A; A <-> Q; Q <-> B; A -> C; Q -> C; B <-> C", "discriminated"),
        ("T -> A; A <-> Q; B -> Q; A -> C; Q -> C; B -> C", "discriminated"),
        ("A -> B; B -> D; D -> C; A -> E; E -> C", "either-way"),
        ("A -> {B C} -> D -> E; A -> E; B -> E; C -> E", "either-way"),
    ],
)
def test_fci_finds_the_whole_pattern_of_larger_graphs(text, rule):
    graph = gdag.parse(text)
    pairs, wanted = [(a, b) for a, _, b in graph.edges], colliders(graph.edges)
    alike = ancestral_graphs(
        graph.nodes, pairs, ["->", "<-", "<->"], lambda e: colliders(e) == wanted
    )
    statements = list(separations(graph))
    found = gdag.discover(oracle=graph)
    assert ends(found.pattern) == shared_marks(
        g for g in alike if list(separations(g)) == statements
    )
    assert rule in {mark.rule for mark in found.marks}


def test_marks_and_separators_are_right_on_seeded_graphs():
    rng, rules = random.Random(8), Counter()
    for number in range(60):
        graph = random_gdag(rng, 14, 0.22) if number % 2 else random_mdag(rng, 9, 0.25, 3)
        dag = digraph(graph)
        for method in ("ic-star", "fci"):
            found = gdag.discover(oracle=graph, method=method)
            assert_sound(graph, found.pattern)
            assert not found.conflicts
            rules.update(mark.rule for mark in found.marks)
        assert all(nx.is_minimal_d_separator(dag, x, y, set(z)) for x, y, z, _ in found.separators)
        for a, _, b in found.edges:
            assert nx.find_minimal_d_separator(dag, a, b, restricted=set(graph.observed)) is None
    assert len(rules) == 8


def searched(graph):
    """The edges that the search of data leaves when d-separation answers its tests."""
    dag, names = digraph(graph), graph.observed

    @cache
    def separated(x, y, *given):
        return nx.is_d_separator(dag, names[x], names[y], {names[v] for v in given})

    def test(queries):
        p = np.array([separated(*query) for query in queries.tolist()], dtype=float)
        return Outcomes(1 - p, np.ones(len(p)), np.ones(len(p)), p)

    skeleton = find_skeleton(names, test, 0.5, None, NEVER)
    return {(names[a], names[b]) for a, b in skeleton.edges}


def test_a_separator_beyond_the_neighbours_is_found():
    graph = gdag.parse(DISTANT)
    assert [s for s in separations(graph) if s[:2] == ("X", "Y")] == [tuple("XYUVZ")]
    assert searched(graph) == {(a, b) for a, b in ends(graph) if a < b}


def test_the_search_finds_every_separator_near_that_graph():
    rng = random.Random(3)
    for _ in range(25):
        order = [*"ZUVXY"]
        for extra in "PQR":
            order.insert(rng.randrange(len(order) + 1), extra)
        more = [f"{a} {rng.choice(['->', '<->'])} {b}" for a, b in combinations(order, 2)
                if {a, b} & set("PQR") and rng.random() < 0.25]  # fmt: skip
        graph = gdag.parse("; ".join([DISTANT, *more]))
        expected = {(a, b) for a, b in ends(gdag.discover(oracle=graph).pattern) if a < b}
        assert searched(graph) == expected, graph.one_line()


@pytest.mark.parametrize("method", ["ic-star", "fci", "exact"])
def test_the_first_rule_needs_its_ends_apart(method):
    graph = gdag.parse("A -> B; D -> B; A -> C; D -> C; B -> C")
    assert ("B", "o-o", "C") in gdag.discover(oracle=graph, method=method).edges
