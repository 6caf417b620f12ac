"""Place short captions beside nodes and edges, where they cover least."""

import cmath
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.reasoner.display.picture.labels import Label
from gdag.reasoner.display.picture.nodes import Node, width

NOTE_SIZE = 9.5

_DIRECTIONS = [
    cmath.rect(1, math.radians(a)) for a in (0, 180, 270, 90, 30, 150, 330, 210, 60, 120)
]
_NEAR = 250
_WIDE_FONT = 1.2  # A machine without Times may use a wider font.


class Caption(NamedTuple):
    """A caption, by its middle."""

    label: Label
    centre: complex

    @property
    def corner(self) -> complex:
        """The step from the middle to the upper right corner."""
        return complex(_WIDE_FONT * width(self.label.spans) * NOTE_SIZE / 12, NOTE_SIZE) / 2

    def outline(self) -> list[complex]:
        """Return points all round the caption."""
        x, y = self.corner.real, self.corner.imag
        return [self.centre + complex(x * i / 4, dy) for i in range(-4, 5) for dy in (-y, 0, y)]

    def covers(self, point: complex) -> bool:
        """Return whether a point is on the caption, or very near."""
        step, corner = point - self.centre, self.corner
        return abs(step.real) < corner.real + 2 and abs(step.imag) < corner.imag + 2


def placed(
    wanted: Iterable[tuple[Label, complex]],
    nodes: Sequence[tuple[Node, complex]],
    ink: Sequence[complex],
    deadline: Deadline,
) -> list[Caption]:
    """Return each label near its point, clear of the nodes, the `ink` of edges and the others."""
    notes: list[Caption] = []
    for label, anchor in wanted:
        deadline.check()
        near = [(node, centre) for node, centre in nodes if abs(centre - anchor) < _NEAR]
        points = [point for point in ink if abs(point - anchor) < _NEAR]
        points += [p for note in notes if abs(note.centre - anchor) < _NEAR for p in note.outline()]
        own = next((node for node, centre in near if centre == anchor), None)
        options = [_beside(label, anchor, direction, own) for direction in _DIRECTIONS]
        notes.append(min(options, key=lambda note: _cost(note, near, points)))
    return notes


def _beside(label: Label, anchor: complex, direction: complex, node: Node | None) -> Caption:
    note = Caption(label, anchor)
    for _ in range(100):
        on_node = node and any(node.covers(point - anchor, 2) for point in note.outline())
        if not on_node and not note.covers(anchor):
            break
        note = Caption(label, note.centre + 3 * direction)
    return note


def _cost(note: Caption, nodes: Sequence[tuple[Node, complex]], points: Sequence[complex]) -> int:
    outline = note.outline()
    # A caption close to a second node could be taken for that node's.
    close = sum(any(node.covers(p - centre, 18) for p in outline) for node, centre in nodes)
    return 3 * close + sum(map(note.covers, points))
