"""Graphs to test on, built without the product's own enumeration."""

from functools import cache
from itertools import combinations, permutations

import networkx as nx

from gdag import Graph


def powerset(items):
    items = list(items)
    return [set(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]


def build(nodes, edges, latent=()):
    return Graph(
        map(str, nodes), [(str(u), "->", str(v)) for u, v in edges], latent=map(str, latent)
    )


def ordered_dags(n):
    """Edge sets that respect the order 0..n-1: every DAG up to isomorphism, some repeated."""
    return [sorted(edges) for edges in powerset(combinations(range(n), 2))]


def all_gdags(n):
    return [
        build(range(n), edges, latent) for edges in ordered_dags(n) for latent in powerset(range(n))
    ]


def mdag(n, edges, facets):
    latent = {"L" + "".join(map(str, facet)): facet for facet in facets}
    return build(
        range(n), [*edges, *((u, v) for u, facet in latent.items() for v in facet)], latent
    )


@cache
def all_mdags(n):
    """Every mDAG on n <= 4 observed nodes, up to isomorphism, by trying all relabellings."""
    faces = [frozenset(face) for face in powerset(range(n)) if len(face) > 1]
    antichains = [[]]
    for face in faces:
        antichains += [[*chain, face] for chain in antichains if not any(f < face for f in chain)]
    seen, graphs = set(), []
    for edges in ordered_dags(n):
        for facets in antichains:
            if (frozenset(edges), frozenset(facets)) not in seen:
                graphs.append(mdag(n, edges, [sorted(facet) for facet in facets]))
                seen.update(
                    (
                        frozenset((p[u], p[v]) for u, v in edges),
                        frozenset(frozenset(p[v] for v in facet) for facet in facets),
                    )
                    for p in permutations(range(n))
                )
    return graphs


def random_gdag(rng, n, density=0.35, hidden=0.3):
    """A random DAG in which any node may be latent, so that latent nodes form chains."""
    order = rng.sample(range(n), n)
    edges = [pair for pair in combinations(order, 2) if rng.random() < density]
    return build(range(n), edges, [v for v in range(n) if rng.random() < hidden])


def random_mdag(rng, n, density=0.5, facets=3):
    edges = [pair for pair in combinations(rng.sample(range(n), n), 2) if rng.random() < density]
    chosen = [sorted(rng.sample(range(n), rng.randint(2, min(n, 4)))) for _ in range(facets)]
    return mdag(n, edges, chosen)


def digraph(graph):
    """The graph in networkx, with a node for each <-> edge."""
    result = nx.DiGraph()
    result.add_nodes_from(graph.nodes)
    for a, mark, b in graph.edges:
        result.add_edges_from([(a, b)] if mark == "->" else [((a, b), a), ((a, b), b)])
    return result
