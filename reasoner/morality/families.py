"""Which parents a node may still take, given the graph and the cases assumed so far."""

from collections.abc import Iterable, Sequence, Set

from gdag.deadline import Deadline
from gdag.reasoner.morality.problem import Ends, NumberedGraph


class Families:
    """A node's parents form a clique within `allowed[v]` that meets each set in `needs[v]`.

    `allowed[v]` also holds v itself. Its sets are shared, so replace them and never edit them.
    """

    def __init__(self, problem: NumberedGraph, deadline: Deadline) -> None:
        self.problem = problem
        self.deadline = deadline
        self.allowed = list(problem.around)
        self.needs: dict[int, Sequence[Set[int]]] = {}
        self._apart: dict[int, Ends] = {}
        self._fixed: dict[int, set[int]] = {}
        banned: dict[int, set[int]] = {}
        for u, v in problem.forbidden:
            banned.setdefault(v, set()).add(u)
        for u, v in problem.required:
            banned.setdefault(u, set()).add(v)
            self._fixed.setdefault(u, set()).add(v)
            self._fixed.setdefault(v, set()).add(u)
        for v, nodes in banned.items():
            self.allowed[v] = self.allowed[v] - (nodes - {v})

    def possible(self, v: int, parents: set[int]) -> bool:
        """Return whether v may take all of these parents at once."""
        # The pair that was in the way last time usually still is.
        pair = self._apart.get(v)
        if pair and pair[0] in parents and pair[1] in parents:
            return False
        if pair := self.problem.non_adjacent(parents):
            self._apart[v] = pair
            return False
        if not parents <= self.allowed[v]:
            return False
        return not self.needs.get(v) or self.completion(v, self._fitting(v, parents)) is not None

    def pool(self, v: int, parents: set[int]) -> set[int]:
        """Return v, these parents, and at least every node that could be a further parent."""
        found = self._fitting(v, parents)
        for need in self.needs.get(v, ()):
            found &= set().union(*[self.problem.around[a] for a in need & found])
        return found

    def completion(self, v: int, pool: set[int]) -> list[int] | None:
        """Return a clique in the pool that meets all of v's needs, if there is one."""
        pending: list[tuple[list[int], set[int]]] = [([], pool)]
        while pending:
            self.deadline.check()
            taken, left = pending.pop()
            unmet = [need & left for need in self.needs.get(v, ()) if need.isdisjoint(taken)]
            if not unmet:
                return taken
            for a in min(unmet, key=len):
                pending.append(([*taken, a], left & self.problem.around[a]))
                left = left - {a}
        return None

    def marriageable(self, a: int, ends: set[int]) -> set[int]:
        """Return the `ends` of edges at `a` that need not be arrows."""
        return ends - self._fixed[a] if a in self._fixed else ends

    def explainers(self, v: int, u: int) -> Iterable[int]:
        """Return the nodes, other than v, whose parents could explain the edge between u and v."""
        if u in self._fixed.get(v, ()):
            return [u]
        return (self.problem.around[u] & self.problem.around[v]) - {v}

    def _fitting(self, v: int, parents: set[int]) -> set[int]:
        around = self.problem.around
        return self.allowed[v].intersection(*[around[a] for a in parents])
