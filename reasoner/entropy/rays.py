"""The extreme rays of a cone that is cut down one inequality at a time, in integers.

This is the double description method (Motzkin, Raiffa, Thompson and Thrall 1953).
"""

from collections.abc import Iterator, Sequence
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline

Ray = tuple[int, ...]
Vectors = NDArray[Any]
"""Rows of integers: the machine's while they are small, and else Python's."""

# Below this, an entry times a scalar product of 1,000 terms still fits 64 bits.
_SMALL = 2**16
_BLOCK = 4_000_000


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    """Return the scalar product."""
    return sum(map(mul, a, b))


def narrowed(rows: Vectors) -> Vectors:
    """Return integers in a type in which `on_plane` and products with such rows are exact."""
    small = rows.shape[-1] <= 1_000 and np.abs(rows).max(initial=0) < _SMALL
    return rows.astype(np.int64 if small else object, copy=False)


def on_plane(inside: Vectors, heights: Vectors, others: Vectors, depths: Vectors) -> Vectors:
    """Move each other row along its inside one until its depth is 0, in lowest terms."""
    mixed = heights[:, None] * others - depths[:, None] * inside
    return narrowed(mixed // np.gcd.reduce(mixed, 1)[:, None] if len(mixed) else mixed)


class Rays:
    """A cone that starts as the whole space: the sum of some `lines` and some `rays`."""

    def __init__(self, dimension: int, deadline: Deadline) -> None:
        self.dimension, self.deadline = dimension, deadline
        self.lines: Vectors = np.eye(dimension, dtype=np.int64)
        self.rays: Vectors = self.lines[:0]
        # For each ray, the cuts that it lies on.
        self._tight = np.zeros((0, 0), bool)

    def __iter__(self) -> Iterator[Ray]:
        return map(tuple, self.rays.tolist())

    def cut_line(self, normal: Sequence[int]) -> bool:
        """Keep the half-space where `normal` is not negative, if that shortens a whole line.

        Returns whether it does.
        """
        self.deadline.check()
        plane = narrowed(np.array(normal, object))
        slopes = self.lines @ plane
        if not slopes.any():
            return False
        k = np.flatnonzero(slopes)[0]
        ray, height = self.lines[[k]] * (1 if slopes[k] > 0 else -1), abs(slopes[[k]])
        self.lines = on_plane(ray, height, np.delete(self.lines, k, 0), np.delete(slopes, k))
        self.rays = np.vstack([on_plane(ray, height, self.rays, self.rays @ plane), ray])
        self._tight = np.pad(self._tight, (0, 1), constant_values=True)
        self._tight[-1, -1] = False
        return True

    def cut(self, normal: Sequence[int]) -> None:
        """Keep the half-space where `normal` is not negative. No line may be left."""
        self.deadline.check()
        rays, tight = self.rays, self._tight
        sides = rays @ narrowed(np.array(normal, object))
        outer, inner = self._edges(np.flatnonzero(sides < 0), sides > 0)
        new, kept = on_plane(rays[inner], sides[inner], rays[outer], sides[outer]), sides >= 0
        on_cut = np.append(sides[kept] == 0, np.ones(len(new), bool))
        self.rays = np.vstack([rays[kept], new])
        self._tight = np.column_stack(
            [np.vstack([tight[kept], tight[outer] & tight[inner]]), on_cut]
        )

    def _edges(self, outside: NDArray[np.intp], inside: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Return the pairs of an outside and an inside ray whose common cuts no third ray has."""
        # These floats only count cuts, which they do exactly.
        tight, pairs = self._tight.astype(np.float32), list[tuple[int, int]]()
        step = 1 + _BLOCK // (1 + len(tight))
        for start in range(0, len(outside), step):
            block = outside[start : start + step]
            for ray, counts in zip(block.tolist(), tight[block] @ tight.T, strict=True):
                self.deadline.check()
                counts[ray] = -np.inf
                near = np.flatnonzero(counts >= self.dimension - 2)
                shared, ends = tight[near] * tight[ray], np.flatnonzero(inside[near])
                for at in range(0, len(ends), step):
                    self.deadline.check()
                    some = ends[at : at + step]
                    holders = (shared[some] @ shared.T == counts[near[some], None]).sum(1)
                    pairs += [(ray, end) for end in near[some[holders == 1]].tolist()]
        return np.array(pairs, np.intp).reshape(-1, 2).T
