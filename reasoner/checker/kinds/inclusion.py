"""Check that the graph lies inside an interesting one with the same independences.

It then has the same I and no larger a C, so it is interesting too.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, subsets
from gdag.reasoner.checker.graphical import FacetTest
from gdag.reasoner.checker.questions.classify import require_verdict
from gdag.reasoner.checker.reading import field, require

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    check_pairs(graph, certificate)(graph.facets)


def check_pairs(graph: CausalGraph, certificate: Mapping[str, Any]) -> FacetTest:
    larger = CausalGraph.from_json(field(certificate, "graph", dict), graph.deadline)
    n = graph.n_observed
    same = list(larger.names[: larger.n_observed]) == list(graph.names[:n])
    require(same, "the larger graph must list the same observed nodes in the same order")
    arrows = zip(graph.arrows_into, larger.arrows_into, strict=True)
    require(not any(mine & ~theirs for mine, theirs in arrows), "the larger graph lacks an edge")
    for u, v in combinations(range(n), 2):
        if graph.adjacent(u, v):
            continue  # Nothing separates them.
        x, y = 1 << u, 1 << v
        for given in subsets(graph.observed & ~(x | y)):
            kept = not graph.separated(x, y, given) or larger.separated(x, y, given)
            require(kept, f"the larger graph does not separate {graph.show(x | y)} likewise")
    inner = field(certificate, "certificate", dict)
    require("certificate" not in inner, "the larger graph needs a certificate of its own")
    require("witness" not in certificate, "the witness belongs in the larger graph's certificate")
    require_verdict(larger, inner, PROVES)

    def test(facets: Sequence[int]) -> None:
        covered = all(any(not f & ~g for g in larger.facets) for f in facets)
        require(covered, "the larger graph lacks a facet")

    return test
