"""Check that G simulates H: that it produces every observed distribution that H does.

Each function takes G, H and a certificate. The graphs number their observed nodes alike.
"""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import Invalid, items, require


def require_subgraph(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check that G has every arrow and every common cause of H."""
    for v, parents in enumerate(h.arrows_into):
        require(not parents & ~g.arrows_into[v], f"an edge into {g.names[v]} is missing")
    for facet in set(h.facets).difference(g.facets):
        require_source(g, facet)


def require_source(graph: CausalGraph, nodes: int) -> None:
    """Check that one source feeds all of some nodes."""
    graph.deadline.check()
    if not nodes or (nodes.bit_count() > 1 and all(nodes & ~facet for facet in graph.facets)):
        raise Invalid(f"{graph.show(nodes)} have no hidden common cause")


def require_plan(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Replay a plan, as docs/compare.md defines it."""
    n = h.n_observed
    number = {facet: f for f, facet in enumerate(h.facets, n)}
    edges = [(u, v) for v in range(n) for u in bits(h.arrows_into[v])]
    edges += [(f, v) for facet, f in number.items() for v in bits(facet)]
    variables = CausalGraph([str(x) for x in range(n + len(number))], n, edges, h.deadline)
    readers: list[list[int]] = [[] for _ in range(n)]
    for v, parents in enumerate(g.arrows_into):
        for u in bits(parents):
            readers[u].append(v)

    def facet_named(names: Any) -> int:
        facet = h.nodes(names)
        require(facet in number, f"{h.show(facet)} is not a facet of the simulated graph")
        return number[facet]

    live, known = 0, [0] * n
    for count, step in enumerate(items(certificate, "steps", dict), 1):
        h.deadline.check()
        if step.keys() == {"forget"}:
            x = facet_named(step["forget"])
            require(live >> x & 1, f"step {count} forgets what is not drawn")
            live ^= 1 << x
            known = [theirs & live for theirs in known]
            continue
        require(step.keys() == {"draw", "group"}, "a step must draw in a group, or forget")
        x = h.node(step["draw"]) if isinstance(step["draw"], str) else facet_named(step["draw"])
        group = g.nodes(step["group"])
        require(not live >> x & 1, f"step {count} draws what is already drawn")
        require(x >= n or group >> x & 1, f"step {count} draws a node outside its group")
        require_source(g, group)
        shared = live
        for v in bits(group):
            shared &= known[v]
        informed = variables.separated(1 << x, live & ~shared, shared)
        require(informed, f"in step {count}, {g.show(group)} do not all know enough")
        live |= 1 << x
        for v in [*bits(group), *(readers[x] if x < n else ())]:
            known[v] |= 1 << x
    require(live & h.observed == h.observed, "the plan leaves some node undrawn")
