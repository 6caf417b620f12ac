"""A small mDAG as one integer, for loops that meet millions of them.

The nodes are 0..n-1, with n <= 8, and the arrows point upwards. A set of edges has bit
v(v-1)/2 + u for the edge u -> v, and a set of facets has bit f for the node set f.

>>> decode(pack(3, arrows=0b101, facets=1 << 0b110))
MDAG(names=('A', 'B', 'C'), arrows=((0, 1), (1, 2)), facets=((1, 2),))
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from string import ascii_uppercase

from gdag.reasoner.core.nodes import members, node_set
from gdag.reasoner.structure.mdag import MDAG


@cache
def upward_pairs(n: int) -> tuple[tuple[int, int], ...]:
    """Return the possible edges, in the order of their bits."""
    return tuple((u, v) for v in range(n) for u in range(v))


def edges_of(n: int, edges: int) -> list[tuple[int, int]]:
    """Return a set of edges as pairs."""
    return [pair for i, pair in enumerate(upward_pairs(n)) if edges >> i & 1]


def edge_set(pairs: Iterable[tuple[int, int]]) -> int:
    """Return the set of these distinct upward edges."""
    return node_set(v * (v - 1) // 2 + u for u, v in pairs)


@cache
def pairs_of(n: int) -> int:
    """Return the set of all facets of two nodes."""
    return node_set(map(node_set, upward_pairs(n)))


def pack(n: int, arrows: int, facets: int) -> int:
    """Return the mDAG on n nodes with these sets of arrows and facets."""
    return facets << 32 | arrows << 4 | n


def unpack(packed: int) -> tuple[int, int, int]:
    """Return what `pack` was given."""
    return packed & 15, packed >> 4 & 2**28 - 1, packed >> 32


def encode(mdag: MDAG) -> int:
    """Return an mDAG whose arrows point upwards, without its names."""
    return pack(len(mdag.names), edge_set(mdag.arrows), node_set(map(node_set, mdag.facets)))


@lru_cache(maxsize=2**12)
def decode(packed: int) -> MDAG:
    """Return the mDAG on the nodes A, B, C and so on."""
    n, arrows, facets = unpack(packed)
    sets = [members(facet) for facet in members(facets)]
    return MDAG.of(ascii_uppercase[:n], edges_of(n, arrows), sets)
