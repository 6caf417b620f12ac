"""Route the edges between placed nodes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gdag.reasoner.display.picture.curves import Curve, arc, bent, samples, trimmed
from gdag.reasoner.display.picture.layout import Link, Placement
from gdag.reasoner.display.picture.nodes import Node

_CELL = 48
_HEAD_ROOM = 6.5
_DETOUR = 20
_MAX_PULL = 10_000
CAREFUL_EDGES = 400
_BENDS = (0, 0.08, -0.08, 0.16, -0.16, 0.25, -0.25, 0.35, -0.35)


class _End(NamedTuple):
    """Where an edge meets a node: its tip, the back of an arrowhead there, and if it has a mark."""

    tip: complex
    back: complex
    marked: bool

    def crowds(self, other: "_End") -> bool:
        room = _HEAD_ROOM * (self.marked + other.marked) / 2
        return abs(self.back - other.back) < room or abs(self.tip - other.tip) < room / 2


def _ends(curve: Curve, mark: str) -> list[_End]:
    ends = []
    for (tip, control), sign in ((curve[:2], mark[0]), (curve[:-3:-1], mark[-1])):
        ends.append(_End(tip, tip + 8 * (control - tip) / (abs(control - tip) or 1), sign != "-"))
    return ends


class Router:
    """Finds for each edge the straightest curve that keeps clear of nodes and arrowheads."""

    def __init__(
        self, nodes: Sequence[Node], layout: Placement, pulls: dict[Link, complex]
    ) -> None:
        self.nodes, self.centres = nodes, layout.centres
        self.routes, self.pulls = layout.routes, pulls
        self.middle = sum(self.centres) / len(nodes)
        self.grid: defaultdict[tuple[float, float], list[int]] = defaultdict(list)
        self.taken: defaultdict[frozenset[int], list[complex]] = defaultdict(list)
        self.ends: defaultdict[int, list[_End]] = defaultdict(list)

    def curves(self, links: Sequence[Link]) -> dict[Link, Curve]:
        careful = len(links) <= CAREFUL_EDGES
        for v, node in enumerate(self.nodes if careful else ()):
            centre = self.centres[v]
            reach = min(node.half_width, 500) + 8
            for x in _cells(centre.real - reach, centre.real + reach):
                for y in _cells(
                    centre.imag - min(node.depth, 500) - 8, centre.imag + node.radius + 8
                ):
                    self.grid[x, y].append(v)
        curves = {}
        causal = all(mark in ("->", "<->") for _, mark, _ in links)

        def precedence(number: int) -> tuple[bool, float]:
            """An arrow gets the straight line before another edge, and a short one first."""
            u, mark, v = links[number]
            return mark != "->", round(abs(self.centres[u] - self.centres[v]))

        for number in sorted(range(len(links)), key=precedence):
            u, mark, v = link = links[number]
            best: tuple[float, Curve, Curve] | None = None
            for curve in self.candidates(number, link, causal):
                shown = self.clipped(self.clipped(curve[::-1], v)[::-1], u)
                cost = self.obstacles(curve, u, v) + self.crowding(shown, link) if careful else 0
                if best and abs(_waist(curve) - _waist(best[1])) > _DETOUR:
                    cost += 0.9  # Worth it to miss a node, but not to spare an arrowhead.
                if best is None or cost < best[0]:
                    best = cost, curve, shown
                if not cost:
                    break
            assert best is not None
            _, curve, curves[link] = best
            self.taken[frozenset((u, v))].append(_waist(curve))
            for w, end in zip((u, v), _ends(curves[link], mark), strict=True):
                self.ends[w].append(end)
        return curves

    def candidates(self, number: int, link: Link, causal: bool) -> Iterator[Curve]:
        u, mark, v = link
        a, b = self.centres[u], self.centres[v]
        if a == b:
            reach = 2.2 * self.nodes[u].radius + 30
            yield a, a + reach * (0.4 + 1j), a + reach * (1.1 + 0.1j), b
            return
        if link in self.pulls and abs(self.pulls[link] - a) < _MAX_PULL:
            yield arc(a, self.pulls[link], b)
            return
        # Bend away from the middle of the picture first, or from names below the nodes.
        lift = 1000j if self.nodes[u].lines else 1j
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
                    node, centre = self.nodes[w], self.centres[w]
                    if node.covers(point - centre, 3 if node.lines else 7):
                        count += 1 + 3 * node.covers(point - centre, 0)
        return count

    def crowding(self, curve: Curve, link: Link) -> float:
        """Return less than an obstacle's cost for each end at which the curve touches a mark."""
        ends = zip(link[::2], _ends(curve, link[1]), strict=True)
        return 0.4 * sum(any(map(end.crowds, self.ends[w])) for w, end in ends)

    def clipped(self, curve: Curve, v: int) -> Curve:
        node, centre = self.nodes[v], self.centres[v]
        reach = abs(complex(node.half_width, node.depth)) + 3
        return trimmed(curve, lambda point: node.covers(point - centre, 2), reach)


def _cells(low: float, high: float) -> range:
    return range(int(low // _CELL), int(high // _CELL) + 1)


def _waist(curve: Curve) -> complex:
    return sum(curve) / len(curve)
