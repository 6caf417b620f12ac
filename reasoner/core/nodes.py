"""Sets of nodes as integers, with bit v for node v.

>>> members(0b101), list(singletons(0b101)), subsets(0b101), node_set([0, 2])
([0, 2], [1, 4], [0, 1, 4, 5], 5)
"""

from collections.abc import Iterable, Iterator


def node_set(nodes: Iterable[int]) -> int:
    """Return the set of these distinct nodes."""
    return sum(1 << v for v in nodes)


def members(nodes: int) -> list[int]:
    """Return the nodes of a set, in increasing order."""
    return [v for v in range(nodes.bit_length()) if nodes >> v & 1]


def singletons(nodes: int) -> Iterator[int]:
    """Yield the one-element subsets of a set."""
    while nodes:
        lowest = nodes & -nodes
        yield lowest
        nodes ^= lowest


def subsets(nodes: int) -> list[int]:
    """Return the subsets of a set in increasing order, so each comes after its own subsets."""
    found = [0]
    for one in singletons(nodes):
        found += [subset | one for subset in found]
    return found
