"""How nodes look: triangles if observed, circles if latent, squares if selected."""

import cmath
import math
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from gdag.dsl.diagram import Diagram
from gdag.reasoner.display.picture.labels import SCRIPT_SIZE, Label, Line, label_of

Shape = Literal["triangle", "circle", "square"]

LINE_HEIGHT = 13.0

_INSIDE = {
    "triangle": (17.0, 21.5, 25.5),
    "circle": (12.0, 14.0, 16.5, 19.5, 22.5),
    "square": (16, 19, 23),
}
_MARKER = {"triangle": 9.5, "circle": 7.0, "square": 8.5}
_CORNERS = {"triangle": (90, 210, 330), "circle": (), "square": (45, 135, 225, 315)}
_WIDTHS = {**dict.fromkeys("iljtfrI.,:;!'|()[]/- ", 0.33), **dict.fromkeys("mwMW%&@", 0.88)}


@dataclass(frozen=True)
class Node:
    """A shape round the origin, with its label inside it or, in `lines`, below it."""

    label: Label
    shape: Shape
    radius: float
    lines: tuple[Line, ...] = ()

    @cached_property
    def corners(self) -> list[complex]:
        """The corners of a triangle or a square."""
        return [cmath.rect(self.radius, math.radians(angle)) for angle in _CORNERS[self.shape]]

    @cached_property
    def half_width(self) -> float:
        """How far the shape or its name reaches to either side."""
        return max(self.radius, max(self._widths, default=0) / 2)

    @cached_property
    def _widths(self) -> list[float]:
        return [width(line) for line in self.lines]

    @cached_property
    def depth(self) -> float:
        """How far the shape or its name reaches downwards. Upwards, that is the radius."""
        return 8 + LINE_HEIGHT * len(self.lines) if self.lines else self.radius

    def covers(self, point: complex, margin: float) -> bool:
        """Return whether a point is within `margin` of the shape or its name."""
        x, y = abs(point.real), point.imag
        if self.lines and -self.depth - margin < y < margin - 10:
            row = min(max(0, int((-y - 8) / LINE_HEIGHT)), len(self.lines) - 1)
            return x < max(self.radius, self._widths[row] / 2) + margin
        if self.shape == "circle":
            return abs(point) < self.radius + margin
        if self.shape == "square":
            return max(x, abs(y)) < self.radius * 0.707 + margin
        inside = max(-y, 0.866 * x + y / 2) < self.radius / 2 + margin
        return inside and abs(point) < self.radius + margin


def nodes_of(graph: Diagram, latex: bool) -> list[Node]:
    """Return the nodes in the graph's order. Labels go inside only if all of them are short."""
    shapes: dict[str, Shape] = dict.fromkeys(graph.nodes, "triangle")
    shapes.update(dict.fromkeys(graph.latent, "circle"))
    shapes.update(dict.fromkeys(graph.selected, "square"))
    labelled = [
        (label_of(name, graph.node_attributes.get(name, {}).get("label"), latex), shape)
        for name, shape in shapes.items()
    ]
    longest = dict.fromkeys(_INSIDE, 1)
    for label, shape in labelled:
        longest[shape] = max(longest[shape], _length(label.spans))
    if all(longest[shape] <= len(radii) for shape, radii in _INSIDE.items()):
        return [Node(label, s, _INSIDE[s][longest[s] - 1]) for label, s in labelled]
    return [Node(label, shape, _MARKER[shape], label.lines()) for label, shape in labelled]


def _length(line: Line) -> int:
    """Count the room that a line needs, in letters."""
    room = 0.0
    for text, script in line:
        letters = sum(2 if _is_wide(c) else 1 for c in text if not unicodedata.combining(c))
        room += letters * (0.6 if script else 1)
    return math.ceil(room)


def width(line: Line) -> float:
    """Estimate a line's width in 12-point Times, so that no font decides the layout."""
    return 12 * sum(_em(c) * (SCRIPT_SIZE if script else 1) for text, script in line for c in text)


def _em(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    return _WIDTHS.get(
        character, 1 if _is_wide(character) else 0.69 if character.isupper() else 0.5
    )


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"
