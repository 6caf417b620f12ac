"""Morality from its definition, and graphs and formulas to try it on."""

from collections import defaultdict
from functools import cache
from itertools import combinations, permutations, product

from gdag import Graph
from helpers.graphs import ordered_dags


def undirected(nodes, edges):
    return Graph(map(str, nodes), [(str(u), "--", str(v)) for u, v in edges])


def moral_edges(arrows):
    families = defaultdict(set)
    for u, v in arrows:
        families[v] |= {u, v}
    return frozenset(pair for nodes in families.values() for pair in combinations(sorted(nodes), 2))


@cache
def dags_by_moral_graph(n):
    """Every labelled DAG on n <= 5 nodes, under the edges of its moral graph."""
    found = defaultdict(list)
    relabelled = product(ordered_dags(n), permutations(range(n)))
    for dag in {frozenset((p[u], p[v]) for u, v in edges) for edges, p in relabelled}:
        found[moral_edges(dag)].append(dag)
    return found


def random_moral_edges(rng, n, parents, window=None):
    """The moral graph of a DAG in which each node takes `parents(i)` of the nodes before it."""
    name, arrows = rng.sample(range(n), n), []
    for i in range(n):
        earlier = range(max(0, i - (window or n)), i)
        arrows += [(name[j], name[i]) for j in rng.sample(earlier, min(len(earlier), parents(i)))]
    return moral_edges(arrows)


def random_clauses(rng, variables, clauses, sizes=(3,)):
    return [
        [rng.choice((x, -x)) for x in rng.sample(range(1, variables + 1), rng.choice(sizes))]
        for _ in range(clauses)
    ]


def satisfies(values, clauses):
    return all(any(values[abs(x)] == (x > 0) for x in clause) for clause in clauses)


def satisfiable(clauses):
    n = max(abs(x) for clause in clauses for x in clause)
    return any(satisfies((None, *values), clauses) for values in product((False, True), repeat=n))


def disguised(rng, nodes, edges):
    """The same graph with its nodes renamed at random, and the way back to the old names."""
    new = dict(zip(nodes, map(str, rng.sample(range(len(nodes)), len(nodes))), strict=True))
    graph = undirected(new.values(), [(new[a], new[b]) for a, b in edges])
    return graph, {name: old for old, name in new.items()}
