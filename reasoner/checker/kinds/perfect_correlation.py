"""Check perfect correlation: a tied set that no source reaches all of (Steudel and Ay 2015)."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.graphical import FacetTest, reach, require_shared_bit, require_tied
from gdag.reasoner.checker.reading import require

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    check_pairs(graph, certificate)(graph.facets)


def check_pairs(graph: CausalGraph, certificate: Mapping[str, Any]) -> FacetTest:
    nodes = graph.nodes(certificate.get("nodes"))
    require(nodes.bit_count() > 1, "at least two nodes must agree")
    require_tied(graph, nodes)
    require_shared_bit(graph, certificate, nodes)
    noises = [1 << v for v in range(graph.n_observed)]
    fault = f"one source reaches all of {graph.show(nodes)}"

    @cache
    def reaches_all(source: int) -> bool:
        return reach(graph, source, nodes) == nodes

    def test(facets: Sequence[int]) -> None:
        require(not any(map(reaches_all, [*facets, *noises])), fault)

    return test
