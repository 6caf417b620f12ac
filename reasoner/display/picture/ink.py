"""Reduce a figure to outlines, curves and text, which any device can draw."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gdag.reasoner.display.picture.curves import Curve, trimmed
from gdag.reasoner.display.picture.figure import Figure, Look, Spot, Stroke
from gdag.reasoner.display.picture.labels import Line
from gdag.reasoner.display.picture.nodes import LINE_HEIGHT
from gdag.reasoner.display.picture.notes import NOTE_SIZE

WHITE = "#ffffff"
NOTE_COLOUR = "#404040"
FONTS = ("Times New Roman", "Liberation Serif", "Times", "serif")

_MARGIN = 6
_ARROW, _RING = 8.0, 2.8


class Pen(NamedTuple):
    """How an outline is drawn and filled."""

    colour: str
    fill: str = WHITE
    width: float = 1.0
    dashed: bool = False


PENS: dict[Look, Pen] = {
    "plain": Pen("#000000"),
    "marked": Pen("#c8420a", "#fde4d4", 1.7),
    "given": Pen("#000000", "#c9c9c9"),
    "deleted": Pen("#999999", dashed=True),
    "added": Pen("#c8420a", width=1.4, dashed=True),
    "exposure": Pen("#000000", "#d5ecc2"),
    "outcome": Pen("#000000", "#cfe3f7"),
}


class Path(NamedTuple):
    """A polygon, a curve, or a circle by its centre and one point on it."""

    kind: Literal["polygon", "curve", "circle"]
    points: Sequence[complex]
    pen: Pen


class Text(NamedTuple):
    """A line of text, by the middle of its baseline."""

    line: Line
    point: complex
    size: float
    italic: bool
    colour: str


class Sheet(NamedTuple):
    """The marks in the order in which they are drawn, between 0 and the corner `size`."""

    size: complex
    marks: Sequence[Path | Text]


def sheet(figure: Figure) -> Sheet:
    """Return the figure's marks, with highlighted edges above the others."""
    strokes = sorted(figure.strokes, key=lambda stroke: stroke.look in ("marked", "added"))
    points = [point for stroke in strokes for point in stroke.curve]
    for node, centre, _ in figure.spots:
        reach = node.half_width * (1.08 if node.lines else 1)
        depth = node.depth / (2 if node.shape == "triangle" and not node.lines else 1)
        points += [centre + complex(reach, node.radius), centre - complex(reach, depth)]
    for note in figure.notes:
        points += [note.centre + 1.08 * note.corner, note.centre - 1.08 * note.corner]
    xs, ys = [p.real for p in points] or [0], [p.imag for p in points] or [0]
    low = complex(min(xs) - _MARGIN, min(ys) - _MARGIN)
    marks: list[Path | Text] = []
    for stroke in strokes:
        marks += _edge(stroke._replace(curve=[point - low for point in stroke.curve]))
    for spot in figure.spots:
        marks += _node(spot._replace(centre=spot.centre - low))
    for label, centre in figure.notes:
        marks.append(Text(label.spans, centre - low - 3j, NOTE_SIZE, False, NOTE_COLOUR))
    return Sheet(complex(max(xs) + _MARGIN, max(ys) + _MARGIN) - low, marks)


def _node(spot: Spot) -> Iterator[Path | Text]:
    node, centre, look = spot
    pen = PENS[look]
    if node.corners:
        yield Path("polygon", [centre + corner for corner in node.corners], pen)
    else:
        yield Path("circle", [centre, centre + node.radius], pen)
    colour = "#808080" if look == "deleted" else "#000000"
    if not node.lines:
        text = "".join(span.text for span in node.label.spans)
        size = 14 if len(text) == 1 else 13
        lift = 1.5j if any(span.script == "sub" for span in node.label.spans) else 0
        yield Text(node.label.spans, centre - 4.4j - 0.3 + lift, size, not text.isdigit(), colour)
    for row, line in enumerate(node.lines, 1):
        yield Text(line, centre - (5.5 + LINE_HEIGHT * row) * 1j, 12, False, colour)


def _edge(stroke: Stroke) -> list[Path]:
    mark, pen = stroke.link[1], PENS[stroke.look]
    curve, tail = _tipped(stroke.curve, mark[0], pen)
    curve, head = _tipped(curve[::-1], mark[-1], pen)
    return [Path("curve", curve[::-1], pen), *tail, *head]


def _tipped(curve: Curve, sign: str, pen: Pen) -> tuple[Curve, list[Path]]:
    """Return the curve less the room for a mark at its start, and that mark."""
    if sign == "-":
        return curve, []
    tip, room = curve[0], 2 * _RING if sign == "o" else 0.7 * _ARROW
    rest = trimmed(curve, lambda point: abs(point - tip) < room, room)
    back = (rest[0] - tip) / (abs(rest[0] - tip) or 1)
    if sign == "o":
        return rest, [Path("circle", [tip + _RING * back, tip], Pen(pen.colour, WHITE, pen.width))]
    barbs = [_ARROW + 2.8j, 0.75 * _ARROW, _ARROW - 2.8j]
    corners = [tip, *(tip + back * barb for barb in barbs)]
    return rest, [Path("polygon", corners, Pen(pen.colour, pen.colour, pen.width - 0.5))]
