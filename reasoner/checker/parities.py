"""Check that a parity model of H breaks a constraint of G.

The model has "coins", each with the nodes that read it, and "reads", some arrows. A node shows
the sum, modulo 2, of its coins and of the parents that it reads. So it is a set of coins.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import reach
from gdag.reasoner.checker.reading import field, items, pairs, require
from gdag.reasoner.checker.simulation import require_source
from gdag.reasoner.checker.witness import read_witness

_MAX_TABULATED = 12


def require_separation(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check that two nodes are dependent in the model, though G separates them.

    If a node is constant, a model of G stays one when that node is deleted.
    """
    sums = _sums(h, certificate)
    x, y = (g.node(certificate.get(key)) for key in "xy")
    given, deleted = (g.nodes(certificate.get(key)) for key in ("given", "deleted"))
    apart = x != y and not (given | deleted) & (1 << x | 1 << y) and not given & deleted
    require(apart, "the four sets must not meet")
    require(not any(sums[w] for w in bits(deleted)), "a deleted node is not constant")
    require(g.separated(1 << x, 1 << y, given, deleted), "the nodes are not separated")

    # Sums of fair coins have as many bits of entropy as their rank.
    def entropy(*more: int) -> int:
        g.deadline.check()
        return _rank(sums[v] for v in [*bits(given), *more])

    require(entropy(x) + entropy(y) > entropy(x, y) + entropy(), "the nodes are not dependent")


def require_agreement(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check that some nodes share a bit in the model, and that no source of G reaches them all."""
    sums, nodes = _sums(h, certificate), g.nodes(certificate.get("nodes"))
    shown = {sums[v] for v in bits(nodes)}
    require(len(shown) == 1 and 0 not in shown, "the nodes do not agree on a random bit")
    require(not any(sums[v] for v in bits(g.observed & ~nodes)), "another node is not constant")
    reaching = any(reach(g, source, nodes) == nodes for source in g.sources if source & nodes)
    require(not reaching, f"one source reaches all of {g.show(nodes)}")


def _sums(graph: CausalGraph, certificate: Mapping[str, Any]) -> list[int]:
    """Return each node's set of coins, having checked the model and any table of it."""
    model = field(certificate, "model", dict)
    sums, parents = [0] * graph.n_observed, [0] * graph.n_observed
    coins = items(model, "coins", list)
    for coin, names in enumerate(coins):
        require_source(graph, graph.nodes(names))
        for v in bits(graph.nodes(names)):
            sums[v] |= 1 << coin
    for a, b in pairs(model, "reads"):
        v = graph.node(b)
        parents[v] |= 1 << graph.node(a, graph.arrows_into[v])
    for v in graph.order:
        for u in bits(parents[v] if v < graph.n_observed else 0):
            sums[v] ^= sums[u]
    if "distribution" in certificate:
        require(len(coins) <= _MAX_TABULATED, "there are too many coins for a table")
        varying = [v for v, total in enumerate(sums) if total]
        rows = {
            tuple((sums[v] & tosses).bit_count() % 2 for v in varying)
            for tosses in range(2 ** len(coins))
        }
        part = graph.part(sum(1 << v for v in varying))
        table = read_witness(part, field(certificate, "distribution", dict))
        expected = dict.fromkeys(rows, Fraction(1, len(rows)))
        require(table == expected, "the table is not the model's distribution")
    return sums


def _rank(vectors: Iterable[int]) -> int:
    pivots: dict[int, int] = {}
    for vector in vectors:
        while vector.bit_length() in pivots:
            vector ^= pivots[vector.bit_length()]
        if vector:
            pivots[vector.bit_length()] = vector
    return len(pivots)
