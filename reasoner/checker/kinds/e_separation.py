"""Check e-separation: the independences let two nodes agree, and the deletion does not."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.graphical import inseparable, require_shared_bit
from gdag.reasoner.checker.reading import require

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    x, y = graph.node(certificate.get("x")), graph.node(certificate.get("y"))
    given, deleted = graph.nodes(certificate.get("given")), graph.nodes(certificate.get("deleted"))
    ends = 1 << x | 1 << y
    require(not (given & deleted or ends & (given | deleted)), "the four sets must not meet")
    require(inseparable(graph, x, y), f"an observed set separates {graph.show(ends)}")
    require(not graph.descendants(deleted) & given, "a given node descends from a deleted one")
    cut = graph.separated(1 << x, 1 << y, given, deleted)
    require(cut, f"the deletion does not separate {graph.show(ends)}")
    require_shared_bit(graph, certificate, ends)


check_pairs = check
"""Nothing here reads the facets."""
