"""Check that no latent-free DAG has the graph's independences.

Such a DAG would join exactly the inseparable pairs, and a common neighbour of a separable
pair would be a collider exactly when a separator leaves it out.
"""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import combinations
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import inseparable
from gdag.reasoner.checker.reading import field, require

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    require("witness" not in certificate, "this kind of certificate has no witness")
    require(("path" in certificate) != ("stuck" in certificate), 'give "path" or "stuck"')

    @cache
    def neighbours(v: int) -> int:
        return sum(1 << u for u in range(graph.n_observed) if inseparable(graph, u, v))

    def collides(x: int, c: int, y: int) -> bool | None:
        """Return whether c must be a collider between x and y, or None if nothing is forced."""
        ends = 1 << x | 1 << y
        if x == y or neighbours(c) & ends != ends or inseparable(graph, x, y):
            return None
        return not graph.ancestors(ends) >> c & 1

    if "path" in certificate:
        _check_path(graph, field(certificate, "path", list), collides)
        return
    stuck = graph.nodes(certificate["stuck"])
    require(stuck, "the stuck set is empty")
    for v in bits(stuck):
        near = list(bits(neighbours(v) & stuck))
        has_child = any(collides(v, c, y) for c in near for y in bits(neighbours(c)))
        passes_on = any(collides(x, v, y) is False for x, y in combinations(near, 2))
        require(has_child or passes_on, f"{graph.names[v]} could come last in {graph.show(stuck)}")


def _check_path(
    graph: CausalGraph, path: list[Any], collides: Callable[[int, int, int], bool | None]
) -> None:
    require(graph.nodes(path).bit_count() == 4, "the path must have four nodes")
    x, q, v, y = map(graph.node, path)
    forced = collides(x, q, v) and collides(x, q, y) is False and inseparable(graph, v, y)
    require(forced, "the independences do not force the path's arrows")
    # In a DAG, x -> q <- v -> y is open given any set that holds q and not v.
    separator = graph.ancestors(1 << x | 1 << y)
    require(not separator >> v & 1, f"{graph.names[v]} is needed to separate the path's ends")


check_pairs = check
"""Nothing here reads the facets."""
