"""The largest of the undecided graphs, whose witnesses would settle all the rest."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations

from gdag.reasoner.core.nodes import members
from gdag.reasoner.enumeration.graphs import Shape, edges_of


def maximal(graphs: Iterable[tuple[Shape, str]]) -> list[str]:
    """Return the graphs whose projection lies inside no other with the same independences.

    For graphs that pass e-separation, one inside another has the same independences exactly
    when it has the same skeleton. One graph stands for all those with its projection.
    """
    kept: list[str] = []
    images: dict[tuple[int, int], set[int]] = {}
    parts = [(_parts(shape), shape.n, spec) for shape, spec in graphs]
    for (content, skeleton), n, spec in sorted(parts, key=lambda p: (-p[0][0].bit_count(), p[2])):
        if all(content & ~image for image in images.get((n, skeleton), ())):
            kept.append(spec)
            inside, joined = members(content), members(skeleton)
            for moved in _relabellings(n):
                image = sum(moved[bit] for bit in inside)
                images.setdefault((n, sum(moved[bit] for bit in joined)), set()).add(image)
    return kept


def _parts(shape: Shape) -> tuple[int, int]:
    """Return bits for the faces and then the arrows, and the skeleton as a set of faces."""
    n = shape.n
    arrows = sum(1 << (1 << n) + u * n + v for u, v in edges_of(n, shape.arrows))
    singles = sum(1 << f for f in (0, *(1 << v for v in range(n))))
    skeleton = sum(1 << (1 << u | 1 << v) for u, v in edges_of(n, shape.skeleton))
    return shape.faces & ~singles | arrows, skeleton


@cache
def _relabellings(n: int) -> Sequence[Sequence[int]]:
    """For each permutation of the nodes, what each bit of `_parts` becomes."""
    bit = [1 << i for i in range((1 << n) + n * n)]
    sets = [members(f) for f in range(1 << n)]
    return [
        [bit[sum(1 << p[v] for v in nodes)] for nodes in sets]
        + [bit[(1 << n) + u * n + v] for u in p for v in p]
        for p in permutations(range(n))
    ]
