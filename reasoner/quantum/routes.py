"""Where a strategy's qubits and values travel in the user's own graph, latent chains included."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Edge


def _next_steps(dag: GDAG, name: str) -> dict[int, int]:
    """Return the next step from each node that reaches this one through latent nodes only."""
    end = dag.index[name]
    following, pending = {end: end}, [end]
    for v in pending:
        for u in dag.parents[v]:
            if u not in following:
                following[u] = v
                if u in dag.latent:
                    pending.append(u)
    return following


def route(dag: GDAG, start: int, name: str) -> list[int]:
    """Return a shortest path from a node to an observed one, with only latent nodes inside."""
    following, path = _next_steps(dag, name), [start]
    while path[-1] != dag.index[name]:
        path.append(following[path[-1]])
    return path


def common_cause(dag: GDAG, names: Sequence[str]) -> int:
    """Return the last latent node that reaches all of a facet through latent nodes only."""
    common = set(dag.latent).intersection(*(_next_steps(dag, name) for name in names))
    return next(v for v in reversed(dag.order) if v in common)


def written_edges(dag: GDAG, path: Sequence[int]) -> Iterator[Edge]:
    """Yield a path's edges as the user wrote them."""
    for u, v in pairwise(path):
        if u < dag.n_written:
            yield Edge(dag.names[u], "->", dag.names[v])
        else:
            first, second = dag.children[u]
            yield Edge(dag.names[first], "<->", dag.names[second])
