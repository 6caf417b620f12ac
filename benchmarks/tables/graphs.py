"""Inclusion among mDAGs whose nodes are pairwise adjacent."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations

from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.search import all_adjacent


def renumbered(graph: MDAG, new: Sequence[int]) -> MDAG:
    """Return the graph in which node v has become `new[v]`."""
    arrows, facets = ([[new[v] for v in s] for s in sets] for sets in (graph.arrows, graph.facets))
    return MDAG.of(graph.names, arrows, facets)


@cache
def parts(graph: MDAG) -> int:
    """Return a set with a bit for each face and each arrow."""
    n = len(graph.names)
    faces = {c for f in graph.facets for size in range(2, n + 1) for c in combinations(f, size)}
    arrows = sum(1 << 2**n + u * n + v for u, v in graph.arrows)
    return arrows + sum(1 << sum(1 << v for v in face) for face in faces)


@cache
def _images(graph: MDAG) -> list[tuple[int, tuple[int, ...]]]:
    return [(parts(renumbered(graph, new)), new) for new in permutations(range(len(graph.names)))]


def embeddings(smaller: MDAG, larger: MDAG) -> Iterator[tuple[int, ...]]:
    """Yield the renumberings that put one graph inside another."""
    outside = ~parts(larger)
    return (new for image, new in _images(smaller) if not image & outside)


def is_inside(smaller: MDAG, larger: MDAG) -> bool:
    return size(smaller) <= size(larger) and any(embeddings(smaller, larger))


def size(graph: MDAG) -> int:
    return parts(graph).bit_count()


def minimal(graphs: Sequence[MDAG]) -> list[MDAG]:
    """Return the graphs that contain none of the others."""
    kept: list[MDAG] = []
    for graph in sorted(graphs, key=size):
        if not any(is_inside(smaller, graph) for smaller in kept):
            kept.append(graph)
    return kept


def one_step_smaller(graph: MDAG) -> list[MDAG]:
    """Return the graphs that lack one edge or one face, and keep every pair adjacent."""
    names, arrows, facets = graph.names, set(graph.arrows), set(graph.facets)
    found = [MDAG.of(names, arrows - {arrow}, facets) for arrow in graph.arrows]
    for facet in graph.facets:
        rest = facets - {facet}
        sides = [side for side in combinations(facet, len(facet) - 1) if len(side) > 1]
        exposed = [side for side in sides if not any({*side} <= {*other} for other in rest)]
        found.append(MDAG.of(names, arrows, [*rest, *exposed]))
    return [smaller for smaller in found if all_adjacent(smaller)]
