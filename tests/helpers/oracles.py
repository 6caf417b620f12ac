"""The definitions by brute force, on networkx."""

from itertools import combinations, product

import networkx as nx

from helpers.graphs import digraph, powerset


def statements(graph):
    """Every (x, y, given) of observed nodes that is a d-separation."""
    network = digraph(graph)
    return {
        (x, y, frozenset(given))
        for x, y in combinations(graph.observed, 2)
        for given in powerset(v for v in graph.observed if v not in (x, y))
        if nx.is_d_separator(network, {x}, {y}, given | graph.selected)
    }


def projection(graph):
    """The edges and facets of Pienaar's Definition 5, from the list of all paths."""
    network, observed = digraph(graph), set(graph.observed)

    def reached(u):
        paths = nx.all_simple_paths(network, u, observed - {u})
        return frozenset(path[-1] for path in paths if not observed & set(path[1:-1]))

    connected = {reached(u) for u in network if u not in observed}
    facets = {c for c in connected if len(c) > 1 and not any(c < other for other in connected)}
    return {(x, y) for x in observed for y in reached(x)}, facets


def has_latent_free_pattern(graph):
    """Whether some DAG on the observed nodes has the same independences, by trying them all."""
    target = statements(graph)
    joined = set(combinations(graph.observed, 2)) - {(x, y) for x, y, _ in target}
    for flips in product((1, -1), repeat=len(joined)):
        edges = [pair[::flip] for pair, flip in zip(sorted(joined), flips, strict=True)]
        if nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
            candidate = type(graph)(graph.observed, [(a, "->", b) for a, b in edges])
            if statements(candidate) == target:
                return True
    return False


def isomorphic(first, second):
    """Whether a relabelling that keeps latent nodes latent turns one graph into the other."""
    networks = digraph(first), digraph(second)
    for graph, network in zip((first, second), networks, strict=True):
        nx.set_node_attributes(network, {v: v in graph.observed for v in network}, "observed")
    return nx.is_isomorphic(*networks, node_match=dict.__eq__)
