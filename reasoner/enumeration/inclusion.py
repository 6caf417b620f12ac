"""When one mDAG lies inside another, so that a witness for the larger serves the smaller.

That needs the same independences too. Graphs that pass e-separation, one inside the other, have
the same independences exactly when they have the same skeleton.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import permutations

from gdag.reasoner.core.nodes import members, node_set, subsets
from gdag.reasoner.enumeration.packed import edges_of, pack, pairs_of, unpack


def parts(packed: int) -> int:
    """Return a set with bit f for each face f of two or more nodes, and then one for each arrow."""
    n, arrows, facets = unpack(packed)
    return _arrows(n, arrows)[0] | _faces(facets)


def pairwise(packed: int) -> int:
    """Return the mDAG with a facet for each confounded pair, which has the same separations."""
    n, arrows, facets = unpack(packed)
    return pack(n, arrows, _faces(facets) & pairs_of(n))


def skeleton(packed: int) -> int:
    """Return the pairs that an arrow or a facet joins, as a set of faces."""
    n, arrows, _ = unpack(packed)
    return _arrows(n, arrows)[1] | parts(packed) & pairs_of(n)


def is_inside(smaller: int, larger: int) -> bool:
    """Return whether each of one graph's `parts` is among another's."""
    return not smaller & ~larger


def maximal(graphs: Iterable[tuple[int, str]]) -> list[str]:
    """Return the labels of the graphs inside no other with their skeleton, however it is numbered.

    One graph stands for all those that are isomorphic to it.
    """
    kept: list[str] = []
    images: dict[tuple[int, int], set[int]] = {}
    for packed, label in sorted(graphs, key=lambda pair: (-parts(pair[0]).bit_count(), pair[1])):
        n, mine, joined = unpack(packed)[0], parts(packed), skeleton(packed)
        if not any(is_inside(mine, image) for image in images.get((n, joined), ())):
            kept.append(label)
            for moved in _relabellings(n):
                image, pairs = (sum(moved[i] for i in members(bits)) for bits in (mine, joined))
                images.setdefault((n, pairs), set()).add(image)
    return kept


@lru_cache(maxsize=10_000)
def _faces(facets: int) -> int:
    faces = {face for facet in members(facets) for face in subsets(facet)}
    return node_set(face for face in faces if face.bit_count() > 1)


@cache
def _arrows(n: int, arrows: int) -> tuple[int, int]:
    """Return the arrows as `parts` and as `skeleton` write them."""
    edges = edges_of(n, arrows)
    return node_set(2**n + u * n + v for u, v in edges), node_set(map(node_set, edges))


@cache
def _relabellings(n: int) -> Sequence[Sequence[int]]:
    """For each permutation of the nodes, what each bit of `parts` becomes."""
    bit = [1 << i for i in range(2**n + n * n)]
    sets = [members(face) for face in range(2**n)]
    return [
        [bit[node_set(p[v] for v in nodes)] for nodes in sets]
        + [bit[2**n + u * n + v] for u in p for v in p]
        for p in permutations(range(n))
    ]
