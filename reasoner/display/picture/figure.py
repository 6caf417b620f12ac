"""Turn a graph and its highlight into placed nodes and routed edges."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.diagram import SYMMETRIC_MARKS, Edge
from gdag.dsl.names import one_line
from gdag.dsl.positions import position
from gdag.reasoner.display.blocks import Picture
from gdag.reasoner.display.picture.curves import Curve, point_at, samples
from gdag.reasoner.display.picture.labels import Label, Span, label_of
from gdag.reasoner.display.picture.layout import Link, lay_out
from gdag.reasoner.display.picture.nodes import Node, nodes_of
from gdag.reasoner.display.picture.notes import Caption, placed
from gdag.reasoner.display.picture.routing import CAREFUL_EDGES, Router

Look = Literal["plain", "marked", "given", "deleted", "added", "exposure", "outcome"]

_ROLES: tuple[Look, ...] = ("exposure", "outcome")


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
    notes: Sequence[Caption] = ()


def figure(picture: Picture, deadline: Deadline, latex: bool = False) -> Figure:
    """Lay out a picture, whose labels may be `latex`. A highlight does not move the nodes."""
    graph, highlight = picture.graph, picture.highlight
    nodes, number = nodes_of(graph, latex), {name: v for v, name in enumerate(graph.nodes)}
    if not nodes:
        return Figure((), ())

    def link(edge: Edge) -> Link:
        u, mark, v = number[edge[0]], edge[1], number[edge[2]]
        return (v, mark, u) if mark in SYMMETRIC_MARKS and v < u else (u, mark, v)

    links = [link(edge) for edge in graph.edges]
    given = ((number[name], position(found)) for name, found in graph.node_attributes.items())
    fixed = {v: point for v, point in given if point is not None}
    layout = lay_out(nodes, links, fixed, deadline)
    looks = {name: role for role in _ROLES for name in graph.flagged(role)}
    looks.update(dict.fromkeys(highlight.nodes, "marked"))
    looks.update(dict.fromkeys(highlight.given, "given"))
    looks.update(dict.fromkeys(highlight.deleted, "deleted"))
    spots = [
        Spot(node, centre, looks.get(name, "plain"))
        for name, node, centre in zip(graph.nodes, nodes, layout.centres, strict=True)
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
    curves = Router(nodes, layout, pulls).curves(list(edge_looks))
    strokes = [Stroke(each, curves[each], look) for each, look in edge_looks.items()]

    wanted = []
    for name, spot in zip(graph.nodes, spots, strict=True):
        words = [role for role in _ROLES if role in graph.node_attributes.get(name, ())]
        if caption := ", ".join(filter(None, [*words, highlight.notes.get(name)])):
            wanted.append((Label((Span(one_line(caption)),)), spot.centre))
    for edge, found in graph.edge_attributes.items():
        if (found.get("label") or "").strip():
            curve = curves[link(edge)]
            wanted.append(
                (label_of("", found["label"], latex), point_at(curve, len(curve) // 3 / 2))
            )
    careful = wanted and len(strokes) <= CAREFUL_EDGES
    ink = [point for stroke in strokes for point in samples(stroke.curve, 4)] if careful else []
    return Figure(spots, strokes, placed(wanted, [spot[:2] for spot in spots], ink, deadline))
