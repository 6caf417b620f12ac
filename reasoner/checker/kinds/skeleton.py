"""Check the skeleton method: a Markov equivalent DAG joins a pair that the graph does not."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.graphical import inseparable, markov_dag, require_shared_bit
from gdag.reasoner.checker.reading import require

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    # One inclusion of independences, with the same inseparable pairs, is equivalence.
    dag = markov_dag(graph, certificate)
    for u, v in dag.edges:
        require(inseparable(graph, u, v), f"the graph separates {graph.show(1 << u | 1 << v)}")
    x, y = graph.node(certificate.get("x")), graph.node(certificate.get("y"))
    ends = 1 << x | 1 << y
    differs = x != y and dag.adjacent(x, y) and not graph.adjacent(x, y)
    require(differs, f"the skeletons do not differ at {graph.show(ends)}")
    require_shared_bit(graph, certificate, ends)
