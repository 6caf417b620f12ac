"""Check the certificates of `compare` that release 0.1.0 wrote, which have no direction."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import markov_dag, reach
from gdag.reasoner.checker.questions.classify import require_verdict
from gdag.reasoner.checker.reading import Invalid, field, items, require

_SIDES = ("first", "second")


def require_equivalence(
    first: CausalGraph, second: CausalGraph, certificate: Mapping[str, Any], equivalent: bool
) -> None:
    """Check that the certificate proves the graphs equivalent, or proves that they are not."""
    graphs, kind = dict(zip(_SIDES, (first, second), strict=True)), certificate["kind"]
    if equivalent:
        _require_equivalent(graphs, certificate, kind)
        return
    side = field(certificate, "side", str)
    require(side in _SIDES, '"side" must be "first" or "second"')
    (other,) = set(_SIDES) - {side}
    if kind == "verdicts":
        # Equal sets C have equal independences, and so equal verdicts.
        require_verdict(graphs[side], field(certificate, side, dict), "uninteresting")
        require_verdict(graphs[other], field(certificate, other, dict), "interesting")
    else:
        holds = [_holds(graphs[name], certificate, kind) for name in (side, other)]
        require(holds == [True, False], f"the property is not that of the {side} graph alone")


def _holds(graph: CausalGraph, certificate: Mapping[str, Any], kind: str) -> bool:
    if kind == "agreement":
        nodes = graph.nodes(certificate.get("nodes"))
        return any(reach(graph, source, nodes) == nodes for source in graph.sources)
    require(kind == "independence", f"a certificate of kind {kind!r} cannot tell graphs apart")
    x, y = (1 << graph.node(certificate.get(key)) for key in "xy")
    given = graph.nodes(certificate.get("given"))
    require(x != y and not given & (x | y), "the three sets must not meet")
    return graph.separated(x, y, given)


def _require_equivalent(
    graphs: Mapping[str, CausalGraph], certificate: Mapping[str, Any], kind: str
) -> None:
    if kind == "moves":
        ends = [_after(graph, items(certificate, side, dict)) for side, graph in graphs.items()]
        require(ends[0] == ends[1], "the moves do not lead to the same projection")
    elif kind == "both-uninteresting":
        for side, other in (_SIDES, _SIDES[::-1]):
            proof = field(certificate, side, dict)
            require(proof.get("kind") == "hlp", "both graphs must meet the HLP condition")
            require_verdict(graphs[side], proof, "uninteresting")
            markov_dag(graphs[other], proof)
    else:
        raise Invalid(f"a certificate of kind {kind!r} cannot prove equivalence")


def _after(graph: CausalGraph, moves: list[dict[str, Any]]) -> tuple[list[int], set[int]]:
    """Return each node's parents and the facets once the moves are made."""
    parents, facets = list(graph.arrows_into), set(graph.facets)
    for move in moves:
        graph.deadline.check()
        if "edge" in move:
            require(graph.nodes(move["edge"]).bit_count() == 2, "an edge has two ends")
            x, y = map(graph.node, move["edge"])
            around = [facet for facet in facets if facet >> x & 1]
            informed = around and all(f >> y & 1 for f in around) and not parents[x] & ~parents[y]
            require(informed, f"{graph.names[y]} cannot work out {graph.names[x]}")
            parents[y] |= 1 << x
            continue
        senders, receivers = (graph.nodes(move.get(key)) for key in ("senders", "receivers"))
        touching = {facet for facet in facets if facet & senders}
        sealed = touching == {senders} or (senders.bit_count() == 1 and not touching)
        require(sealed, f"{graph.show(senders)} has no source to itself")
        shared = receivers.bit_count() == 1 or any(not receivers & ~facet for facet in facets)
        require(receivers and shared, f"{graph.show(receivers)} shares no source")
        for c in bits(senders):
            unseen = any((parents[c] | 1 << c) & ~parents[d] for d in bits(receivers))
            require(
                not unseen, f"{graph.show(receivers)} does not see all of {graph.show(senders)}"
            )
        merged = senders | receivers
        facets = {facet for facet in facets if facet & ~merged} | {merged}
    return parents, facets
