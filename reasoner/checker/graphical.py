"""Checks that several kinds of graphical certificate share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import Invalid, field, pairs, require
from gdag.reasoner.checker.witness import read_witness

FacetTest = Callable[[Sequence[int]], None]
"""The part of a check that reads the graph's facets. `questions/census.py` says why it is apart."""


def markov_dag(graph: CausalGraph, certificate: Mapping[str, Any]) -> CausalGraph:
    """Return the latent-free "dag", having checked that its independences hold in the graph."""
    edges = [(graph.node(a), graph.node(b)) for a, b in pairs(certificate, "dag")]
    dag = CausalGraph(graph.names[: graph.n_observed], graph.n_observed, edges, graph.deadline)
    earlier = 0
    for v in dag.order:
        others = earlier & ~dag.parents[v]
        if others and not graph.separated(1 << v, others, dag.parents[v]):
            raise Invalid(
                f"in the DAG, but not in the graph, {graph.show(dag.parents[v])} separates "
                f"{graph.names[v]} from {graph.show(others)}"
            )
        earlier |= 1 << v
    return dag


def inseparable(graph: CausalGraph, x: int, y: int) -> bool:
    """Return whether no observed set separates two different nodes."""
    return x != y and not graph.separable(x, y, graph.observed)


def require_tied(graph: CausalGraph, nodes: int) -> None:
    """Check that no nodes outside a set separate two of its members."""
    for x, y in combinations(bits(nodes), 2):
        if graph.separable(x, y, graph.observed & ~nodes):
            pair = f"{graph.names[x]} and {graph.names[y]}"
            raise Invalid(f"nodes outside {graph.show(nodes)} separate {pair}")


def reach(graph: CausalGraph, source: int, nodes: int) -> int:
    """Return the members of a set that a source affects once the other nodes are deleted."""
    graph.deadline.check()
    reached = 0
    for v in graph.order:
        if nodes >> v & 1 and (source >> v & 1 or graph.arrows_into[v] & reached):
            reached |= 1 << v
    return reached


def require_uniform(
    graph: CausalGraph, certificate: Mapping[str, Any], rows: Iterable[Iterable[int]]
) -> None:
    """Check that the certificate's witness makes exactly these outcomes equally likely."""
    outcomes = [tuple(row) for row in rows]
    witness = read_witness(graph, field(certificate, "witness", dict))
    expected = dict.fromkeys(outcomes, Fraction(1, len(outcomes)))
    require(witness == expected, "the witness is not the distribution that the argument is about")


def require_shared_bit(graph: CausalGraph, certificate: Mapping[str, Any], nodes: int) -> None:
    """Check that the witness sets these nodes to one fair bit, and the others to 0."""
    rows = ([nodes >> v & bit for v in range(graph.n_observed)] for bit in (0, 1))
    require_uniform(graph, certificate, rows)
