"""An undirected graph on numbered nodes, with the arrows that a DAG must have or avoid."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

Ends = tuple[int, int]
"""The ends of an edge, or the parent and the child of an arrow."""


@dataclass(frozen=True)
class NumberedGraph:
    """`around[v]` holds v and its neighbours. Every required arrow lies on an edge."""

    around: Sequence[set[int]]
    required: frozenset[Ends] = frozenset()
    forbidden: frozenset[Ends] = frozenset()

    @classmethod
    def of(
        cls,
        size: int,
        edges: Iterable[Ends],
        required: Iterable[Ends] = (),
        forbidden: Iterable[Ends] = (),
    ) -> "NumberedGraph":
        """Return the problem on nodes 0 to `size` - 1."""
        around = [{v} for v in range(size)]
        for u, v in edges:
            around[u].add(v)
            around[v].add(u)
        return cls(around, frozenset(required), frozenset(forbidden))

    def non_adjacent(self, nodes: Set[int]) -> Ends | None:
        """Return two of the nodes that are not adjacent, or None if they form a clique."""
        around = self.around
        for a in nodes:
            if not nodes <= around[a]:
                for b in nodes:
                    if b not in around[a]:
                        return a, b
        return None
