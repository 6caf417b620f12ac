"""The quick tests of Verma and Pearl's sections 3 and 4. No verdict rests on them.

Proposition 3.2 is false as printed: its condition holds for two squares that share an edge
with a triangle on that edge, and this graph is not moral.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from gdag.deadline import Deadline
from gdag.reasoner.morality.problem import Problem

_FIRST_PART = 60


class Conditions:
    """The tests, on one graph."""

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self.problem, self.around, self.deadline = problem, problem.around, deadline

    @cached_property
    def exterior_cliques(self) -> list[set[int]]:
        """The cliques that hold some node with all of its neighbours (Definition 2.5)."""
        found, seen = [], set[int]()
        for v, nodes in enumerate(self.around):
            self.deadline.check()
            if v not in seen and not self.problem.clash(nodes):
                found.append(nodes)
                seen |= {u for u in nodes if len(self.around[u]) == len(nodes)}
        return found

    @cached_property
    def chordal(self) -> bool:
        """Proposition 3.1, by Tarjan and Yannakakis's maximum cardinality search."""
        earlier: list[list[int]] = [[] for _ in self.around]
        buckets, visited = [list(range(len(self.around)))], set[int]()
        while buckets:
            if not buckets[-1]:
                buckets.pop()
            elif (v := buckets[-1].pop()) not in visited:
                if earlier[v] and not self.around[earlier[v][-1]].issuperset(earlier[v]):
                    return False
                visited.add(v)
                buckets.append([])
                for u in self.around[v] - visited:
                    earlier[u].append(v)
                    buckets[len(earlier[u])].append(u)
        return True

    def cycles_meet_exterior_cliques(self) -> bool:
        """Proposition 3.2: does every chordless cycle have an edge in an exterior clique?"""
        if self.chordal:
            return True
        usable = {v: nodes - {v} for v, nodes in enumerate(self.around)}
        for clique in self.exterior_cliques:
            for v in clique:
                usable[v] -= clique
        return not self._chordless_cycle(usable)

    def web(self) -> bool:
        """Proposition 3.3: can the maximal cliques be removed in turn, each when exterior?"""
        if self.chordal:
            return True
        # Each removal takes an extreme node with it, so a web has no more cliques than nodes.
        cliques = list(islice(self._maximal_cliques(), len(self.around) + 1))
        holders: list[set[int]] = [set() for _ in self.around]
        for number, clique in enumerate(cliques):
            for v in clique:
                holders[v].add(number)
        pending = list(range(len(self.around)))
        for v in pending:
            if len(holders[v]) == 1:
                (number,) = holders[v]
                pending += cliques[number]
                for u in cliques[number]:
                    holders[u].remove(number)
        return not any(holders)

    def cycle_without_triangle(self) -> list[int]:
        """Return a chordless cycle that breaks Proposition 4.1, or an empty list."""
        around, usable = self.around, {}
        for v, nodes in enumerate(around):
            self.deadline.check()
            usable[v] = {u for u in nodes if u != v and len(nodes & around[u]) == 2}
        return self._chordless_cycle(usable)

    def _maximal_cliques(self) -> Iterator[list[int]]:
        """Yield them by the method of Bron and Kerbosch, with a pivot."""
        around = self.around
        for first, nodes in enumerate(around):
            pending = [([first], {u for u in nodes if u > first}, {u for u in nodes if u < first})]
            while pending:
                self.deadline.check()
                clique, ahead, behind = pending.pop()
                if not ahead:
                    yield from [] if behind else [clique]
                    continue
                pivot = max(ahead | behind, key=lambda u: len(ahead & around[u]) - (u in ahead))
                for v in (ahead - around[pivot]) | (ahead & {pivot}):
                    ahead.remove(v)
                    pending.append(([*clique, v], ahead & around[v], behind & around[v]))
                    behind.add(v)

    def _chordless_cycle(self, usable: dict[int, set[int]]) -> list[int]:
        # A node of such a cycle has usable edges to two nodes that are not adjacent.
        pending = set(usable)
        while pending:
            self.deadline.check()
            if not self.problem.clash(usable[v := pending.pop()]):
                for u in usable.pop(v):
                    usable[u].remove(v)
                    pending.add(u)
        # A large graph nearly always has one in a small part, so widen the part gradually.
        nearby, size = _breadth_first(usable), _FIRST_PART
        part: set[int] = set()
        while len(part) < len(usable):
            part.update(islice(nearby, size))
            if cycle := self._cycle_within(part, usable):
                return cycle
            size *= 3
        return []

    def _cycle_within(self, part: set[int], usable: dict[int, set[int]]) -> list[int]:
        from gdag.asp.rules import program
        from gdag.asp.solver import Solver

        facts = [f"adjacent({v},{u})." for v in part for u in self.around[v] & part if u != v]
        facts += [f"usable({v},{u})." for v in part for u in usable[v] & part]
        rules = program("morality/chordless_cycle")
        for model in Solver(rules, "".join(facts), deadline=self.deadline).models(limit=1):
            cycle, left = model["start"][0], {v for (v,) in model["on"]}
            left.remove(cycle[0])
            while ahead := usable[cycle[-1]] & left:
                cycle.append(min(ahead))
                left.remove(cycle[-1])
            return list(cycle)
        return []


def _breadth_first(neighbours: dict[int, set[int]]) -> Iterator[int]:
    seen: set[int] = set()
    for root in neighbours:
        queue = deque({root} - seen)
        seen.add(root)
        while queue:
            yield (v := queue.popleft())
            queue += neighbours[v] - seen
            seen |= neighbours[v]
