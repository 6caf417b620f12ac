"""Turn a graph and its highlight into placed nodes and routed edges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.diagram import SYMMETRIC_MARKS, Edge
from gdag.dsl.positions import position
from gdag.reasoner.display.blocks import Picture
from gdag.reasoner.display.picture.curves import Curve, arc, bent, samples, trimmed
from gdag.reasoner.display.picture.layout import Layout, Link, lay_out
from gdag.reasoner.display.picture.nodes import Node, nodes_of

Look = Literal["plain", "marked", "given", "deleted", "added"]

_CELL = 48
_MAX_PULL = 10_000
_CAREFUL_EDGES = 400
_BENDS = (0, 0.08, -0.08, 0.16, -0.16, 0.25, -0.25, 0.35, -0.35)


class Spot(NamedTuple):
    """A node in its place."""

    node: Node
    centre: complex
    look: Look


class Stroke(NamedTuple):
    """An edge, whose curve stops just short of its two nodes."""

    link: Link
    curve: Curve
    look: Look


@dataclass(frozen=True)
class Figure:
    """What there is to draw."""

    spots: Sequence[Spot]
    strokes: Sequence[Stroke]


def figure(picture: Picture, deadline: Deadline) -> Figure:
    """Lay out a picture. A highlight does not move the nodes."""
    graph, highlight = picture.graph, picture.highlight
    nodes, number = nodes_of(graph), {name: v for v, name in enumerate(graph.nodes)}
    if not nodes:
        return Figure((), ())

    def link(edge: Edge) -> Link:
        u, mark, v = number[edge[0]], edge[1], number[edge[2]]
        return (v, mark, u) if mark in SYMMETRIC_MARKS and v < u else (u, mark, v)

    links = [link(edge) for edge in graph.edges]
    given = ((number[name], position(found)) for name, found in graph.node_attributes.items())
    fixed = {v: point for v, point in given if point is not None}
    layout = lay_out(nodes, links, fixed, deadline)
    looks: dict[str, Look] = dict.fromkeys(highlight.nodes, "marked")
    looks.update(dict.fromkeys(highlight.given, "given"))
    looks.update(dict.fromkeys(highlight.deleted, "deleted"))
    spots = [
        Spot(n, c, looks.get(n.name, "plain")) for n, c in zip(nodes, layout.centres, strict=True)
    ]

    edge_looks: dict[Link, Look] = {
        (u, mark, v): "deleted" if "deleted" in (spots[u].look, spots[v].look) else "plain"
        for u, mark, v in links
    }
    for marked in sorted({link(e) for e in highlight.edges if e[0] in number and e[2] in number}):
        edge_looks[marked] = "marked" if marked in edge_looks else "added"
    pulls = {
        link(edge): layout.scale * point
        for edge, found in graph.edge_attributes.items()
        if len(fixed) == len(nodes) and (point := position(found)) is not None
    }
    curves = _Router(spots, layout, pulls).curves(list(edge_looks))
    strokes = [Stroke(each, curves[each], look) for each, look in edge_looks.items()]
    return Figure(spots, strokes)


class _Router:
    """Finds for each edge the straightest curve that keeps clear of the other nodes."""

    def __init__(self, spots: Sequence[Spot], layout: Layout, pulls: dict[Link, complex]) -> None:
        self.spots, self.routes, self.pulls = spots, layout.routes, pulls
        self.middle = sum(spot.centre for spot in spots) / len(spots)
        self.grid: defaultdict[tuple[float, float], list[int]] = defaultdict(list)
        self.taken: defaultdict[frozenset[int], list[complex]] = defaultdict(list)

    def curves(self, links: Sequence[Link]) -> dict[Link, Curve]:
        careful = len(links) <= _CAREFUL_EDGES
        for v, (node, centre, _) in enumerate(self.spots if careful else ()):
            reach = min(node.half_width, 500) + 8
            for x in _cells(centre.real - reach, centre.real + reach):
                for y in _cells(
                    centre.imag - min(node.depth, 500) - 8, centre.imag + node.radius + 8
                ):
                    self.grid[x, y].append(v)
        curves = {}
        causal = all(mark in ("->", "<->") for _, mark, _ in links)
        # Where two edges join one pair, the arrow gets the straight line.
        for number, link in sorted(enumerate(links), key=lambda item: item[1][1] != "->"):
            u, _, v = link
            best: tuple[float, Curve] | None = None
            for curve in self.candidates(number, link, causal):
                cost = self.obstacles(curve, u, v) if careful else 0
                if best is None or cost < best[0]:
                    best = cost, curve
                if not cost:
                    break
            assert best is not None
            self.taken[frozenset((u, v))].append(_waist(best[1]))
            curves[link] = self.clipped(self.clipped(best[1][::-1], v)[::-1], u)
        return curves

    def candidates(self, number: int, link: Link, causal: bool) -> Iterator[Curve]:
        u, mark, v = link
        a, b = self.spots[u].centre, self.spots[v].centre
        if a == b:
            reach = 2.2 * self.spots[u].node.radius + 30
            yield a, a + reach * (0.4 + 1j), a + reach * (1.1 + 0.1j), b
            return
        if link in self.pulls and abs(self.pulls[link] - a) < _MAX_PULL:
            yield arc(a, self.pulls[link], b)
            return
        # Bend away from the middle of the picture first, or from names below the nodes.
        lift = 1000j if self.spots[u].node.lines else 1j
        outwards = 1 if (((a + b) / 2 - self.middle + lift) / (b - a)).imag >= 0 else -1
        others = self.taken[frozenset((u, v))]
        bends = (0.16, -0.16, *_BENDS) if mark == "<->" and causal else _BENDS
        curves = [bent(a, b, outwards * bend) for bend in bends]
        if route := self.routes.get(number):
            ordered = route if abs(route[0] - a) <= abs(route[0] - b) else route[::-1]
            curves.insert(3, (a, *ordered[1:-1], b))
        free = [c for c in curves if all(abs(_waist(c) - other) > 12 for other in others)]
        yield from free or [bent(a, b, 0.3 * len(others))]

    def obstacles(self, curve: Curve, u: int, v: int) -> int:
        """Count the curve's points that are on other nodes, or close to them."""
        count = 0
        for point in samples(curve, 5):
            for w in self.grid.get((point.real // _CELL, point.imag // _CELL), ()):
                if w != u and w != v:
                    node, centre, _ = self.spots[w]
                    if node.covers(point - centre, 3 if node.lines else 7):
                        count += 1 + 3 * node.covers(point - centre, 0)
        return count

    def clipped(self, curve: Curve, v: int) -> Curve:
        node, centre, _ = self.spots[v]
        reach = abs(complex(node.half_width, node.depth)) + 3
        return trimmed(curve, lambda point: node.covers(point - centre, 2), reach)


def _cells(low: float, high: float) -> range:
    return range(int(low // _CELL), int(high // _CELL) + 1)


def _waist(curve: Curve) -> complex:
    return sum(curve) / len(curve)
