"""Check the three-outcome criterion, as docs/new-criteria.md states it."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.graphical import reach, require_tied, require_uniform
from gdag.reasoner.checker.reading import field, require

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    sets = [graph.nodes(names) for names in field(certificate, "sets", list)]
    require(len(sets) == 3 and all(sets), "there must be three sets, none of them empty")
    for nodes in sets:
        require_tied(graph, nodes)
    for source in graph.sources:
        served = sum(reach(graph, source, nodes) == nodes for nodes in sets)
        require(served < 2, f"the source of {graph.show(source)} serves two of the sets")
    columns = []
    for v in range(graph.n_observed):
        outside = [int(not nodes >> v & 1) for nodes in sets]
        require(sum(outside) != 2, f"{graph.names[v]} lies in exactly one set")
        columns.append({0: [0, 1, 2], 1: outside, 3: [0, 0, 0]}[sum(outside)])
    require_uniform(graph, certificate, zip(*columns, strict=True))
