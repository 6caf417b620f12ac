"""The extreme rays of a cone that is cut down one inequality at a time, in integers.

This is the double description method (Motzkin, Raiffa, Thompson and Thrall 1953).
"""

from collections.abc import Sequence
from math import gcd
from operator import mul

from gdag.deadline import Deadline
from gdag.reasoner.core.nodes import singletons

Ray = tuple[int, ...]


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    """Return the scalar product."""
    return sum(map(mul, a, b))


def _on_plane(inside: Ray, height: int, other: Ray, depth: int) -> Ray:
    mixed = [height * b - depth * a for a, b in zip(inside, other, strict=True)]
    unit = gcd(*mixed)
    return tuple([entry // unit for entry in mixed])


class Rays:
    """A cone that starts as the whole space. `rays` gives the set of cuts that each lies on."""

    def __init__(self, dimension: int, deadline: Deadline) -> None:
        self.lines = [tuple(int(i == j) for j in range(dimension)) for i in range(dimension)]
        self.rays: dict[Ray, int] = {}
        self.dimension, self.deadline, self._cuts = dimension, deadline, 0

    def cut_line(self, normal: Ray) -> None:
        """Keep the half-space where `normal` is not negative, if that shortens a whole line."""
        line = next((line for line in self.lines if dot(normal, line)), None)
        if line is None:
            return
        self.lines.remove(line)
        ray = line if dot(normal, line) > 0 else tuple(-entry for entry in line)
        height, new = dot(normal, ray), 1 << self._cuts
        self.lines = [_on_plane(ray, height, other, dot(normal, other)) for other in self.lines]
        self.rays = {
            _on_plane(ray, height, other, dot(normal, other)): tight | new
            for other, tight in self.rays.items()
        }
        self.rays[ray] = new - 1
        self._cuts += 1

    def cut(self, normal: Ray) -> None:
        """Keep the half-space where `normal` is not negative. No line may be left."""
        new, rays = 1 << self._cuts, self.rays
        self._cuts += 1
        rows = [(ray, tight, dot(normal, ray)) for ray, tight in rays.items()]
        self.deadline.check()
        # For each cut, the set of rays that lie on it.
        columns = zip(
            *(f"{tight:0{self._cuts}b}" for tight in reversed(rays.values())), strict=True
        )
        on = {new >> k: int("".join(column), 2) for k, column in enumerate(columns)}
        inside = [row for row in rows if row[2] > 0]
        kept = {ray: tight if side else tight | new for ray, tight, side in rows if side >= 0}
        everyone, least = (1 << len(rows)) - 1, self.dimension - 2
        for outer, outer_tight, depth in (row for row in rows if row[2] < 0):
            self.deadline.check()
            for inner, inner_tight, height in inside:
                if (shared := inner_tight & outer_tight).bit_count() < least:
                    continue
                face = everyone
                for one in singletons(shared):
                    face &= on[one]
                if face.bit_count() == 2:  # The two rays span an edge.
                    kept[_on_plane(inner, height, outer, depth)] = shared | new
        self.rays = kept
