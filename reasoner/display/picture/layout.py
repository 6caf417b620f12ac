"""Decide where the nodes go.

Nodes stay where `pos` puts them. Otherwise a DAG is drawn in layers and an undirected graph
with springs. A small graph is tried both ways, since layers alone would tangle the triangle.
"""

import cmath
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.reasoner.display.picture import graphviz
from gdag.reasoner.display.picture.curves import Curve, cross
from gdag.reasoner.display.picture.nodes import Node

Link = tuple[int, str, int]
"""An edge between numbered nodes."""

_SMALL_NODES, _SMALL_EDGES = 12, 30
_QUICK_EDGES = 150
_GAP = 22.0


class Placement(NamedTuple):
    """The nodes' centres, routes for some edges by number, and the factor applied to `pos`."""

    centres: Sequence[complex]
    routes: Mapping[int, Curve]
    scale: float = 1.0


def lay_out(
    nodes: Sequence[Node], links: Sequence[Link], fixed: Mapping[int, complex], deadline: Deadline
) -> Placement:
    """Place the nodes, of which some may be `fixed`."""
    if len(fixed) == len(nodes) and len(set(fixed.values())) > 1:
        points = [fixed[v] for v in range(len(nodes))]
        scale = _scale(nodes, links, points)
        return Placement([scale * point for point in points], {}, scale)
    if len(set(fixed.values())) > 1:
        scale = _scale([nodes[v] for v in fixed], (), list(fixed.values()))
        pinned = {v: scale * point for v, point in fixed.items()}
        return Placement(
            _apart(nodes, _springs(nodes, links, deadline, 1, pinned), pinned), {}, scale
        )
    directed = 2 * sum(mark in ("->", "o->", "<->") for _, mark, _ in links) >= len(links)
    if len(nodes) > _SMALL_NODES or len(links) > _SMALL_EDGES:
        if directed:
            return _layers(nodes, links, deadline)
        seeds = range(1, 7 if len(nodes) + len(links) <= _QUICK_EDGES else 2)
        tried = [_springs(nodes, links, deadline, seed, {}) for seed in seeds]
        return Placement(min(tried, key=lambda c: _mess(c, links)) if tried[1:] else tried[0], {})
    layers = _layers(nodes, links, deadline).centres
    mess = _mess(layers, links) if directed else float("inf")
    if mess < 1:
        return Placement(layers, {})
    tried = [_springs(nodes, links, deadline, seed, {}) for seed in range(1, 9)]
    best = min(tried, key=lambda centres: round(_mess(centres, links), 1))
    if _mess(best, links) + 0.5 > mess:
        return Placement(layers, {})
    best = max(_turns(best), key=lambda centres: _poise(nodes, links, centres))
    xs, ys = _aligned([point.real for point in best]), _aligned([point.imag for point in best])
    best = list(map(complex, xs, ys))
    scale = min(1.4, _scale(nodes, links, best))
    return Placement([scale * point for point in best], {})


def _layers(nodes: Sequence[Node], links: Sequence[Link], deadline: Deadline) -> Placement:
    # Time runs upwards, as in the papers, unless names hang below the nodes.
    direction = "TB" if nodes[0].lines else "BT"
    small = len(nodes) <= _SMALL_NODES and len(links) <= _SMALL_EDGES
    across, along = 0.45 if small else 0.22, 0.55 if nodes[0].lines else 0.45
    room = 1 if small else min(2, max(1, len(links) / len(nodes) - 0.25))
    lines = [f"rankdir={direction}; nodesep={across * room:f}; ranksep={along * room:f}"]
    if len(links) > 2 * _QUICK_EDGES:
        lines.append("nslimit=1; nslimit1=1; mclimit=0.1; splines=none")
    lines.append("edge [dir=none, headclip=false, tailclip=false]")
    for number, (u, mark, v) in enumerate(links):
        if mark == "<->" and small:
            lines.append(f"c{number} [width=0.01, height=0.01]; c{number} -> {{{u} {v}}}")
        elif u != v:
            lines.append(f"{u} -> {v} [id={number}, constraint={mark in ('->', 'o->')}]")
    return _graphviz(nodes, lines, "dot", deadline)


def _springs(
    nodes: Sequence[Node],
    links: Sequence[Link],
    deadline: Deadline,
    seed: int,
    pinned: Mapping[int, complex],
) -> Sequence[complex]:
    length = (44 + 2 * median(node.half_width for node in nodes)) / 72
    lines = [f"start={seed}; splines=none; notranslate=true; inputscale=72; edge [len={length}]"]
    if len(nodes) > _SMALL_NODES and not pinned:
        lines.append('overlap=vpsc; sep="+10"; maxiter=100')
    elif not pinned:
        lines.append("epsilon=0.0000001; maxiter=2000")
    lines += [f'{v} [pos="{point.real:f},{point.imag:f}!"]' for v, point in pinned.items()]
    lines += [f"{u} -> {v}" for u, _, v in links if u != v]
    return _graphviz(nodes, lines, "neato", deadline).centres


def _apart(
    nodes: Sequence[Node], centres: Sequence[complex], pinned: Collection[int]
) -> list[complex]:
    """Move free nodes to the right of those that they cover, which springs do not prevent."""
    moved, placed = list(centres), list(pinned)
    for v in (v for v in range(len(nodes)) if v not in pinned):
        for u in sorted(placed, key=lambda u: moved[u].real):
            step, room = moved[v] - moved[u], nodes[u].half_width + nodes[v].half_width + _GAP
            if abs(step.real) < room and abs(step.imag) < nodes[u].depth + nodes[v].depth + _GAP:
                moved[v] += room - step.real
        placed.append(v)
    return moved


def _graphviz(
    nodes: Sequence[Node], lines: list[str], program: str, deadline: Deadline
) -> Placement:
    """Lay out numbered boxes, so that no name and no font reaches Graphviz."""
    boxes = [
        f"{v} [width={node.half_width / 36:f}, height={(node.radius + node.depth) / 72:f}]"
        for v, node in enumerate(nodes)
    ]
    defaults = 'node [shape=box, fixedsize=true, label=""]'
    dot = "\n".join(["digraph {", defaults, *boxes, *lines, "}"])
    quick = len(nodes) + len(lines) <= _QUICK_EDGES + 20
    found = json.loads(graphviz.run(dot, program, "json0", deadline, quick=quick))
    points = {item["name"]: _point(item["pos"]) for item in found["objects"] if "pos" in item}
    centres = [points[str(v)] + 0.5j * (n.depth - n.radius) for v, n in enumerate(nodes)]
    routed = (edge for edge in found.get("edges", ()) if edge.get("id") and edge.get("pos"))
    return Placement(centres, {int(e["id"]): list(map(_point, e["pos"].split())) for e in routed})


def _point(text: str) -> complex:
    return complex(*map(float, text.split(",")))


def _mess(centres: Sequence[complex], links: Sequence[Link]) -> float:
    """Count the crossings of straight edges, and the nodes that edges run over."""
    pairs = {(min(u, v), max(u, v)) for u, _, v in links if centres[u] != centres[v]}
    segments = [(centres[u], centres[v]) for u, v in pairs]
    mess = float(sum(cross(*one, *other) for one, other in combinations(segments, 2)))
    for a, b in segments:
        # An edge can bend round a node on its way up, but looks poor along a row.
        weight = 1 if abs((b - a).imag) < 10 else 0.4
        for along in ((point - a) / (b - a) for point in centres):
            mess += weight * (0.01 < along.real < 0.99 and abs(along.imag * (b - a)) < 18)
    return mess + 2 * sum(abs(a - b) < 34 for a, b in combinations(centres, 2))


def _turns(centres: Sequence[complex]) -> Iterator[list[complex]]:
    """Yield the picture turned so that two of its nodes are level, or one above the other."""
    middle = sum(centres) / len(centres)
    angles = {round(cmath.phase(a - b), 2) for a, b in combinations(centres, 2)}
    for angle in sorted(angles) or [0.0]:
        for quarter in (1, 1j, -1, -1j):
            yield [(point - middle) * cmath.rect(1, -angle) * quarter for point in centres]


def _aligned(values: Sequence[float]) -> list[float]:
    """Make coordinates equal where they nearly are."""
    groups: list[list[float]] = []
    for value in sorted(values):
        if not groups or value - groups[-1][0] > 16:
            groups.append([])
        groups[-1].append(value)
    means = {value: sum(group) / len(group) for group in groups for value in group}
    return [means[value] for value in values]


def _poise(nodes: Sequence[Node], links: Sequence[Link], centres: Sequence[complex]) -> float:
    """Score a turn: arrows should follow time, and the picture be symmetric and not tall."""
    time = -1 if nodes[0].lines else 1
    steps = [centres[v] - centres[u] for u, mark, v in links if mark in ("->", "o->")]
    flow = sum(time * step.imag / abs(step) for step in steps if step)
    placed = list(zip((node.shape for node in nodes), centres, strict=True))
    mirrored = sum(
        any(shape == other and abs(point + twin.conjugate()) < 6 for other, twin in placed)
        for shape, point in placed
    )
    top, bottom = max(point.imag for point in centres), min(point.imag for point in centres)
    peak = sum(shape == "triangle" and point.imag > top - 3 for shape, point in placed) == 1
    return mirrored + flow + 0.2 * peak - (top - bottom) / 60


def _scale(nodes: Sequence[Node], links: Sequence[Link], points: Sequence[complex]) -> float:
    """Return the factor that keeps nodes apart, unless they were put almost on each other."""
    order = sorted(range(len(points)), key=lambda v: (points[v].real, points[v].imag))
    near = [(u, v) for i, u in enumerate(order) for v in order[i + 1 : i + 40]]
    joined = {frozenset((u, v)) for u, _, v in links}
    factors = [0.0] * len(points)
    for u, v in near:
        if step := points[v] - points[u]:
            gap = _GAP * (1.4 if frozenset((u, v)) in joined else 0.4)
            upper, lower = (nodes[v], nodes[u]) if step.imag > 0 else (nodes[u], nodes[v])
            across = (upper.half_width + lower.half_width + gap) / max(abs(step.real), 1e-99)
            down = (upper.depth + lower.radius + gap) / max(abs(step.imag), 1e-99)
            for w in (u, v):
                factors[w] = max(factors[w], min(across, down))
    span = max(abs(point - points[0]) for point in points) or 1
    return min(max(factors) or 1, 3 * median(factors) or 1, 2000 * len(points) ** 0.5 / span)
