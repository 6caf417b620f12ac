"""Check the conditions of Verma and Pearl's sections 3 and 4 from their definitions."""

from collections import Counter, defaultdict
from itertools import islice

from gdag.reasoner.checker.morality import UndirectedGraph

Neighbours = dict[str, set[str]]


def chordal(graph: UndirectedGraph) -> bool:
    """Return whether no cycle of four or more nodes lacks a chord."""
    return not _core(graph, {v: ends - {v} for v, ends in graph.closed.items()})


def cycles_meet_exterior_cliques(graph: UndirectedGraph) -> bool:
    """Return whether every chordless cycle has an edge in an exterior clique."""
    usable = {v: ends - {v} for v, ends in graph.closed.items()}
    for clique in graph.closed.values():
        if graph.is_clique(clique):
            for v in clique:
                usable[v] -= clique
    return not _has_chordless_cycle(graph, usable)


def web(graph: UndirectedGraph) -> bool:
    """Return whether the maximal cliques can be removed one by one, each when it is exterior."""
    import networkx as nx

    whole = nx.from_dict_of_lists({v: ends - {v} for v, ends in graph.closed.items()})
    # Each clique of a web takes a node with it, so one clique more is enough to refute it.
    cliques = dict(enumerate(islice(nx.find_cliques(whole), len(graph.closed) + 1)))
    holders = defaultdict(list)
    for number, clique in cliques.items():
        for v in clique:
            holders[v].append(number)
    counts = Counter({v: len(numbers) for v, numbers in holders.items()})
    extreme = [v for v in counts if counts[v] == 1]
    for v in extreme:
        for number in holders[v]:
            for u in cliques.pop(number, ()):
                counts[u] -= 1
                if counts[u] == 1:
                    extreme.append(u)
    return not cliques


def cycle_without_triangle(graph: UndirectedGraph) -> bool:
    """Return whether some chordless cycle has no edge in a triangle."""
    closed = graph.closed
    usable = {
        v: {u for u in ends - {v} if len(ends & closed[u]) == 2} for v, ends in closed.items()
    }
    return _has_chordless_cycle(graph, usable)


def no_exterior_clique(graph: UndirectedGraph) -> bool:
    """Return whether the graph has nodes, and each has two neighbours that are not adjacent."""
    return bool(graph.closed) and not any(map(graph.is_clique, graph.closed.values()))


def _core(graph: UndirectedGraph, usable: Neighbours) -> Neighbours:
    """Drop the nodes that no chordless cycle of usable edges can pass through."""
    pending = set(usable)
    while pending:
        v = pending.pop()
        if graph.is_clique(usable[v]):
            for u in usable.pop(v):
                usable[u].remove(v)
                pending.add(u)
    return usable


def _has_chordless_cycle(graph: UndirectedGraph, usable: Neighbours) -> bool:
    usable = _core(graph, usable)
    while usable:
        first = next(iter(usable))
        path, ahead = [first], [iter(usable[first])]
        touched: Counter[str] = Counter()  # The neighbours of the path's inner nodes.
        while path:
            graph.deadline.check()
            v = next(ahead[-1], None)
            if v is None:
                ahead.pop()
                path.pop()
                touched.subtract(graph.closed[path[-1]] if len(path) > 1 else ())
            elif v != first and not touched[v]:
                if len(path) > 1 and v in graph.closed[first]:
                    if len(path) > 2 and v in usable[first]:
                        return True
                else:
                    touched.update(graph.closed[path[-1]] if len(path) > 1 else ())
                    path.append(v)
                    ahead.append(iter(usable[v]))
        for u in usable.pop(first):
            usable[u].remove(first)
        usable = _core(graph, usable)
    return False
