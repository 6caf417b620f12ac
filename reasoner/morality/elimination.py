"""Take a graph apart from the sinks of a DAG that would explain it.

This is the marked elimination of Verma and Pearl's Theorem 5.1. A node is *ready* when its
unexplained edges lead to a clique. Removing it makes that clique, or a larger one, its
parents, which explains its own edges and those among the parents. An explained ("marked")
edge can still serve as an arrow or a marriage. The graph is moral exactly when some sequence
of removals explains every edge.

Only its child explains a required arrow, so its parent waits until the child is gone.
"""

from collections import deque
from collections.abc import Iterable

from gdag.reasoner.morality.families import Families


class MarkedElimination:
    """A graph part of the way through its elimination.

    `unexplained[v]` holds the far ends of v's unexplained edges. `parents` has the removed
    nodes, in order. `undecided` holds the ready nodes that have a real choice of parents.
    """

    def __init__(self, families: Families) -> None:
        self.families = families
        self.unexplained = [ends - {v} for v, ends in enumerate(families.problem.around)]
        self.parents: dict[int, set[int]] = {}
        self.undecided: set[int] = set()
        self._explained: list[list[tuple[int, set[int]]]] = []

    @property
    def finished(self) -> bool:
        """Whether every node is removed, so that `parents` is a DAG that explains the graph."""
        return len(self.parents) == len(self.unexplained)

    @classmethod
    def reduced(cls, families: Families) -> "MarkedElimination":
        """Return what is left once no node can go without a choice."""
        state = cls(families)
        state.reduce(state.remaining())
        return state

    def remaining(self) -> list[int]:
        """Return the nodes that are not removed."""
        return [v for v in range(len(self.unexplained)) if v not in self.parents]

    def useful(self, v: int) -> set[int]:
        """Return the nodes that could explain some edge by being parents of v."""
        unexplained, families = self.unexplained, self.families
        among = families.allowed[v]
        others = among - unexplained[v]
        found = {a for a in others if not unexplained[a].isdisjoint(among) and a != v}
        if families.problem.required:
            found = {a for a in found if families.marriageable(a, unexplained[a] & among)}
        return found | (unexplained[v] & among)

    def reduce(self, nodes: Iterable[int]) -> set[int]:
        """Remove nodes that have no choice to make, starting from `nodes`.

        If the useful parents of a ready node form a clique, taking them all at once is as
        good as anything that it could do later. Returns the nodes that were looked at.
        """
        families, unexplained = self.families, self.unexplained
        queue = deque(nodes)
        queued, seen = set(queue), set()
        while queue:
            v = queue.popleft()
            queued.remove(v)
            seen.add(v)
            if v not in self.undecided and not families.possible(v, unexplained[v]):
                continue
            families.deadline.check()
            useful = self.useful(v)
            if len(useful) > len(unexplained[v]) and families.problem.non_adjacent(useful):
                self.undecided.add(v)
            else:
                woken = self._remove(v, useful) - queued
                queue += woken
                queued |= woken
        return seen

    def _remove(self, v: int, parents: set[int]) -> set[int]:
        unexplained, families = self.unexplained, self.families
        self.parents[v] = parents
        self.undecided.discard(v)
        changed = unexplained[v]
        unexplained[v] = set()
        explained = [(v, changed.copy())]
        for a in changed:
            unexplained[a].remove(v)
        for a in parents:
            if (ends := unexplained[a] & parents) and (ends := families.marriageable(a, ends)):
                unexplained[a] -= ends
                explained.append((a, ends))
                changed.add(a)
        self._explained.append(explained)
        return self._with_undecided_neighbours(changed)

    def restore(self, removed: int, chooser: int) -> set[int]:
        """Go back to when `removed` nodes were gone and `chooser` was undecided.

        Returns the nodes whose choices may have changed.
        """
        changed = {chooser}
        while len(self.parents) > removed:
            v, _ = self.parents.popitem()
            for a, ends in self._explained.pop():
                self.unexplained[a] |= ends
                changed.add(a)
            for a in self.unexplained[v]:
                self.unexplained[a].add(v)
                changed.add(a)
        self.undecided -= changed
        self.undecided |= {v for v in changed if self.families.possible(v, self.unexplained[v])}
        return self._with_undecided_neighbours(changed)

    def _with_undecided_neighbours(self, nodes: set[int]) -> set[int]:
        around, undecided = self.families.problem.around, self.undecided
        return nodes.union(*[undecided & around[a] for a in nodes]) if undecided else nodes
