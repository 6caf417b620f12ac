"""The facets of a polytope, one of each class under its symmetries, in integers.

This is adjacency decomposition: turn one facet of each class about each of its ridges to reach
its neighbours. The ridges are the facets of the facet, and are found in the same way.

A point is a row that starts with 1. A *normal* has a product of 0 with the points of its facet,
and a positive one with the rest. The points must span their space.
"""

from collections import deque
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from gdag.deadline import Deadline
from gdag.errors import Inexact, TooLarge
from gdag.reasoner.entropy.rays import Rays, narrowed, on_plane
from gdag.reasoner.linear.arrays import Exact, Flags, Integers

MAX_FACETS = 3_000_000

# Double description gives way to decomposition at so many rays. A face of a face has fewer
# symmetries, and so gets more.
_RAYS, _GROWTH, _MAX_RAYS = 5_000, 4, 100_000
_GENERATORS = 8
_BLOCK = 2_000_000


class FacetClass(NamedTuple):
    """A facet, the points on it, the size of its class, and symmetries that keep it in place."""

    normal: Exact
    tight: Flags
    size: int
    stabiliser: Integers


def facet_classes(
    points: Integers, moves: Integers, deadline: Deadline, rays: int = _RAYS
) -> Iterator[FacetClass]:
    """Yield the classes as they are met. Each row of `moves` permutes the points."""
    seen: set[bytes] = set()
    pending: list[tuple[FacetClass, Iterator[Exact]]] = []
    begun: deque[tuple[FacetClass, Iterator[Exact]]] = deque()
    normals, dimension, finished = (
        [_first_facet(points, deadline)[None]],
        points.shape[1] - 1,
        False,
    )
    while True:
        for part in normals:
            deadline.check()
            tight = _heights(points, part) == 0
            for normal, on, key in zip(part, tight, _keys(tight), strict=True):
                if key not in seen:
                    facet = FacetClass(normal, on, *_orbit(on, moves, seen, deadline))
                    pending.append((facet, _ridges(points, facet, deadline, rays)))
                    yield facet
        # Fewer facets than the dimension cannot cut others off (Balinski's theorem).
        left = sum(facet.size for facet, _ in [*pending, *begun])
        if not left or (finished and left < dimension):
            return
        # Facets with few points are quickest, and a search that is cut short has more to show.
        pending.sort(key=lambda entry: -entry[0].tight.sum())
        facet, ridges = entry = pending.pop() if pending else begun.popleft()
        if (more := next(ridges, None)) is None:
            normals, finished = [], True
        else:
            begun.append(entry)
            normals = [
                _turn(points, facet.normal, part, deadline)
                for part in _in_blocks(more, len(points))
            ]


def _ridges(points: Integers, facet: FacetClass, deadline: Deadline, rays: int) -> Iterator[Exact]:
    """Yield lists of normals that cut out the facet's own facets, at least one of each class."""
    dropped = 1 + np.flatnonzero(facet.normal[1:])[0]
    face = np.delete(points[facet.tight], dropped, 1)
    moves = (np.cumsum(facet.tight) - 1)[facet.stabiliser[:, facet.tight]]
    found, complete = _double_description(face, rays if len(moves) else _MAX_RAYS, deadline)
    yield np.insert(found, dropped, 0, 1)
    del found
    if not complete:
        if not len(moves) or rays > _MAX_RAYS:
            raise TooLarge("one of them has too many neighbours to list")
        for ridge in facet_classes(face, moves, deadline, _GROWTH * rays):
            yield np.insert(ridge.normal, dropped, 0)[None]


def _double_description(points: Integers, most: int, deadline: Deadline) -> tuple[Exact, bool]:
    """Return facets, and whether they are all. Past `most` rays, only those already found are."""
    cone = Rays(points.shape[1], deadline)
    for point in [point for point in points.tolist() if not cone.cut_line(point)]:
        if len(cone.rays) > min(most, _MAX_RAYS):
            valid = [
                (_heights(points, part) >= 0).all(1) for part in _in_blocks(cone.rays, len(points))
            ]
            return cone.rays[np.concatenate(valid)], False
        cone.cut(point)
    return cone.rays, True


def _first_facet(points: Integers, deadline: Deadline) -> Exact:
    """Start clear of all the points, and turn until no freedom is left."""
    cone, met = Rays(points.shape[1], deadline), np.zeros(len(points), bool)
    normal: Exact = cone.lines[0]
    while len(cone.lines) > 1:
        lead = np.flatnonzero(normal)[0]
        apart = (cone.lines * normal[lead] != normal * cone.lines[:, [lead]]).any(1)
        normal = _turn(points, normal, cone.lines[apart][:1], deadline)[0]
        tight = _heights(points, normal[None])[0] == 0
        for point in points[tight & ~met].tolist():
            cone.cut_line(point)
        met = tight
    return normal


def _turn(points: Integers, normal: Exact, axes: Exact, deadline: Deadline) -> Exact:
    """Turn a normal towards each axis, until it meets a point that it was clear of."""
    deadline.check()
    rows = narrowed(np.vstack([normal, axes]))
    heights = _heights(points, rows)
    clear = heights[:, heights[0] > 0]
    first = (clear[1:] / clear[0]).argmin(1)
    own = clear[1:][np.arange(len(first)), first]
    turned = on_plane(rows[:1], clear[0, first], rows[1:], own)
    if (_heights(points, turned) < 0).any():
        raise Inexact
    return turned


def _heights(points: Integers, normals: Exact) -> Exact:
    found: Exact = narrowed(normals) @ points.T
    return found


def _in_blocks(rows: Exact, width: int) -> Iterator[Exact]:
    step = max(1, _BLOCK // width // rows.shape[1] * 16)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _keys(tight: Flags) -> list[bytes]:
    packed = np.ascontiguousarray(np.packbits(tight, axis=1))
    keys: list[bytes] = packed.view(f"V{packed.shape[1]}").ravel().tolist()
    return keys


def _orbit(
    tight: Flags, moves: Integers, seen: set[bytes], deadline: Deadline
) -> tuple[int, Integers]:
    """Add a facet's class to `seen`. Return its size, and some symmetries that keep the facet."""
    members, size = _keys(tight[None]), len(tight)
    reached_by: dict[bytes, tuple[bytes, int] | None] = {members[0]: None}
    done, step = 0, max(1, _BLOCK // size // max(1, len(moves)))
    while block := members[done : done + step]:
        deadline.check()
        if (len(seen) + len(members)) * max(1, size // 256) > MAX_FACETS:
            raise TooLarge("there are too many facets to hold")
        packed = np.frombuffer(b"".join(block), np.uint8).reshape(len(block), -1)
        rows = np.unpackbits(packed, 1, size).view(bool)
        for m, move in enumerate(moves):
            for key, image in zip(block, _keys(rows[:, move]), strict=True):
                if image not in reached_by:
                    reached_by[image] = key, m
                    members.append(image)
        done += len(block)
    seen.update(members)

    # A random symmetry, followed by the way back to the facet, keeps it (Schreier's lemma).
    rng, found = Random(0), []
    wander = identity = np.arange(size)
    for _ in range(_GENERATORS if len(moves) else 0):
        for m in rng.choices(range(len(moves)), k=rng.randint(10, 20)):
            wander = wander[moves[m]]
        there, key = identity, _keys(tight[wander][None])[0]
        while link := reached_by[key]:
            key, there = link[0], moves[link[1]][there]
        found.append(wander[np.argsort(there)])
    distinct = {move.tobytes(): move for move in found if (move != identity)[tight].any()}
    return len(members), np.array(list(distinct.values()), np.int64).reshape(-1, size)
