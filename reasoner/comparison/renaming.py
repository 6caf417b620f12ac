"""Ways to match the nodes of two graphs whose observed names differ.

A matching lists, for each node of the first graph, its partner in the second. A graph simulates
another only if its skeleton holds the other's, so only such matchings are worth trying.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

import networkx as nx
from networkx.algorithms.isomorphism import GraphMatcher

from gdag.deadline import Deadline
from gdag.reasoner.structure.mdag import MDAG

Matching = tuple[int, ...]

MAX_MATCHINGS = 5_040


def by_names(a: MDAG, b: MDAG) -> Matching:
    """Return the matching that keeps the shared names, and takes the other nodes in order."""
    ours, theirs = set(a.names), {name: w for w, name in enumerate(b.names)}
    others = (w for name, w in theirs.items() if name not in ours)
    return tuple(theirs[name] if name in theirs else next(others) for name in a.names)


def matched(a: MDAG, b: MDAG, matching: Matching) -> MDAG:
    """Return the second graph on the nodes of the first."""
    new = {w: v for v, w in enumerate(matching)}
    facets = [[new[w] for w in facet] for facet in b.facets]
    return MDAG.of(a.names, [(new[u], new[w]) for u, w in b.arrows], facets)


def isomorphism(a: MDAG, b: MDAG, deadline: Deadline) -> Matching | None:
    """Return a matching that makes the graphs equal, and if possible keeps the shared names."""
    if matched(a, b, plain := by_names(a, b)) == a:
        return plain
    for kept in ({*a.names} & {*b.names}, set()):
        found = nx.vf2pp_isomorphism(_labelled(a, kept), _labelled(b, kept), node_label="label")
        if found:
            return tuple(found[v] for v in a.dag.observed)
    return None


def nested_skeletons(a: MDAG, b: MDAG, deadline: Deadline) -> tuple[list[Matching], bool]:
    """Return the matchings that put one skeleton inside the other, and whether that is all.

    Those that keep the most names come first. Of those that give the same graph, one stays.
    """
    first, second = _skeleton(a), _skeleton(b)
    maps: Iterator[dict[int, int]]
    if first.size() >= second.size():
        maps = GraphMatcher(first, second).subgraph_monomorphisms_iter()
    else:
        maps = _inverted(GraphMatcher(second, first).subgraph_monomorphisms_iter())
    found = [tuple(m[v] for v in a.dag.observed) for m in islice(maps, MAX_MATCHINGS + 1)]
    found.sort(key=lambda m: (sum(a.names[v] != b.names[w] for v, w in enumerate(m)), m))
    distinct: dict[MDAG, Matching] = {}
    for matching in found:
        distinct.setdefault(matched(a, b, matching), matching)
    return list(distinct.values()), len(found) <= MAX_MATCHINGS


def may_share_skeleton(a: MDAG, b: MDAG, deadline: Deadline) -> bool:
    """Return whether some matching gives both graphs one skeleton, as equivalence needs."""
    return bool(nx.vf2pp_is_isomorphic(_skeleton(a), _skeleton(b)))


def _inverted(maps: Iterable[dict[int, int]]) -> Iterator[dict[int, int]]:
    return ({v: w for w, v in found.items()} for found in maps)


def _skeleton(graph: MDAG) -> "nx.Graph[int]":
    skeleton: nx.Graph[int] = nx.empty_graph(len(graph.names))
    for nodes in (*graph.arrows, *graph.facets):
        skeleton.add_edges_from(combinations(nodes, 2))
    return skeleton


def _labelled(graph: MDAG, kept: set[str]) -> "nx.DiGraph[int]":
    dag = graph.dag
    labelled: nx.DiGraph[int] = nx.DiGraph()
    labelled.add_nodes_from(dag.latent, label="latent")
    for v, name in enumerate(graph.names):
        labelled.add_node(v, label=(name,) if name in kept else "observed")
    labelled.add_edges_from(dag.edges)
    return labelled
