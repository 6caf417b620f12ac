"""Check perfect correlation: a tied set that no source reaches all of (Steudel and Ay 2015)."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.graphical import reach, require_shared_bit, require_tied
from gdag.reasoner.checker.reading import require

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    nodes = graph.nodes(certificate.get("nodes"))
    require(nodes.bit_count() > 1, "at least two nodes must agree")
    require_tied(graph, nodes)
    unreached = all(reach(graph, source, nodes) != nodes for source in graph.sources)
    require(unreached, f"one source reaches all of {graph.show(nodes)}")
    require_shared_bit(graph, certificate, nodes)
