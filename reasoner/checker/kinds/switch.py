"""Check the switch criterion, as docs/new-criteria.md states it."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.graphical import reach, require_tied, require_uniform
from gdag.reasoner.checker.reading import field, items, require

PROVES = "interesting"

_MAX_MODES = 10


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    _, switched, shows = require_no_model(graph, certificate)
    for nodes in (switched, *shows):
        require_tied(graph, nodes)


def require_no_model(
    graph: CausalGraph, certificate: Mapping[str, Any]
) -> tuple[int, int, list[int]]:
    """Check conditions 1 and 2. Return the plain and switched nodes, and who shows X by mode."""
    plain = graph.nodes(certificate.get("plain"))
    switched = graph.nodes(certificate.get("switched"))
    require(plain and not plain & switched, "some node must be plain, and none also switched")
    pivot = 1 << graph.node(certificate.get("pivot"), switched)
    shows = [plain | graph.nodes(names, switched) for names in items(certificate, "shows", list)]
    k = len(shows)
    require(2 <= k <= _MAX_MODES, f"there must be 2 to {_MAX_MODES} modes")
    chosen = items(certificate, "pairs", list)
    require(len(chosen) == k, '"pairs" must list some nodes, or none, for each mode')
    paired = [graph.nodes(names, nodes) for names, nodes in zip(chosen, shows, strict=True)]
    r = sum(nodes.bit_count() for nodes in paired)

    live = plain | switched
    fed = {source & live for source in graph.sources}
    for source in fed:
        reached = reach(graph, source, live)
        absorbed = any(source != other and not source & ~other for other in fed)
        if absorbed or plain & ~reached:
            continue
        name = f"the source of {graph.show(source)}"
        if reach(graph, source, switched) & pivot:
            kept = switched & ~reached and reach(graph, source, shows[0]) != shows[0]
            require(kept, f"{name} breaks condition 1")
        else:
            missed = (w & ~reach(graph, source, t) for w, t in zip(paired, shows, strict=True))
            require(any(missed), f"{name} breaks condition 2")

    values = field(certificate, "values", int)
    enough = values > k ** (k * r) or (k == 2 and r <= 2 and values == 3)
    require(r > 0 and enough, f"{values} values are not known to be enough")
    if "witness" in certificate:
        rows = field(field(certificate, "witness", dict), "rows", list)
        require(len(rows) == k * values, "the witness has the wrong number of outcomes")

        def shown(v: int, mode: int, x: int) -> int:
            if switched >> v & 1:
                return mode + k * x * (shows[mode] >> v & 1)
            return x * (plain >> v & 1)

        observed = range(graph.n_observed)
        table = ([shown(v, m, x) for v in observed] for m in range(k) for x in range(values))
        require_uniform(graph, certificate, table)
    return plain, switched, shows
