"""The quick tests of Verma and Pearl's sections 3 and 4. No verdict rests on them.

Proposition 3.2 is false as printed: its condition holds for two squares that share an edge
with a triangle on that edge, and this graph is not moral.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.reasoner.morality.elimination import MarkedElimination
from gdag.reasoner.morality.families import Families
from gdag.reasoner.morality.problem import NumberedGraph
from gdag.reasoner.morality.search import ParentSearch

_FIRST_PART = 60


class Conditions:
    """The tests, on one graph."""

    def __init__(self, problem: NumberedGraph, deadline: Deadline) -> None:
        self.problem, self.around, self.deadline = problem, problem.around, deadline

    @cached_property
    def exterior_cliques(self) -> list[set[int]]:
        """The cliques that hold some node with all of its neighbours (Definition 2.5)."""
        found, seen = [], set[int]()
        for v, nodes in enumerate(self.around):
            self.deadline.check()
            if v not in seen and not self.problem.non_adjacent(nodes):
                found.append(nodes)
                seen |= {u for u in nodes if len(self.around[u]) == len(nodes)}
        return found

    @cached_property
    def chordal(self) -> bool:
        """Proposition 3.1: has every cycle of four or more nodes a chord?"""
        return not self._core(self._neighbours())

    def cycles_meet_exterior_cliques(self) -> bool:
        """Proposition 3.2: does every chordless cycle have an edge in an exterior clique?"""
        if self.chordal:
            return True
        usable = self._neighbours()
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

    def marked_elimination(self) -> bool:
        """Theorem 5.1: does the first elimination that the search tries remove every edge?"""
        search = ParentSearch(MarkedElimination.reduced(Families(self.problem, self.deadline)))
        while search.state.undecided:
            search.step()
        return search.state.finished

    def _neighbours(self) -> dict[int, set[int]]:
        return {v: nodes - {v} for v, nodes in enumerate(self.around)}

    def _maximal_cliques(self) -> Iterator[list[int]]:
        """Yield them by the method of Bron and Kerbosch, with a pivot.

        Importing networkx for this would add half to the time of a small question.
        """
        around = self.around
        for first, nodes in enumerate(around):
            pending = [([first], {u for u in nodes if u > first}, {u for u in nodes if u < first})]
            while pending:
                self.deadline.check()
                clique, ahead, behind = pending.pop()
                if not ahead:
                    if not behind:
                        yield clique
                    continue
                pivot = max(ahead | behind, key=lambda u: len(ahead & around[u]) - (u in ahead))
                for v in (ahead - around[pivot]) | (ahead & {pivot}):
                    ahead.remove(v)
                    pending.append(([*clique, v], ahead & around[v], behind & around[v]))
                    behind.add(v)

    def _core(self, usable: dict[int, set[int]]) -> dict[int, set[int]]:
        """Drop the nodes that no chordless cycle of usable edges can pass through."""
        pending = set(usable)
        while pending:
            self.deadline.check()
            if not self.problem.non_adjacent(usable[v := pending.pop()]):
                for u in usable.pop(v):
                    usable[u].remove(v)
                    pending.add(u)
        return usable

    def _chordless_cycle(self, usable: dict[int, set[int]]) -> list[int]:
        usable = self._core(usable)
        # A large graph nearly always has one in a small part, so widen the part gradually.
        nearby, part = _breadth_first(usable), set[int]()
        while len(part) < len(usable):
            part.update(islice(nearby, _FIRST_PART + 2 * len(part)))
            if cycle := self._cycle_within(part, usable):
                return cycle
        return []

    def _cycle_within(self, part: set[int], usable: dict[int, set[int]]) -> list[int]:
        facts = [f"adjacent({v},{u})." for v in part for u in self.around[v] & part if u != v]
        facts += [f"usable({v},{u})." for v in part for u in usable[v] & part]
        rules = program("morality/chordless_cycle")
        model = Solver(rules, "".join(facts), deadline=self.deadline).first()
        if model is None:
            return []
        cycle: list[int] = model["start"][0]
        left = {v for (v,) in model["on"]} - {cycle[0]}
        while ahead := usable[cycle[-1]] & left:
            cycle.append(min(ahead))
            left.remove(cycle[-1])
        return cycle


def _breadth_first(neighbours: dict[int, set[int]]) -> Iterator[int]:
    seen: set[int] = set()
    for root in neighbours:
        queue = deque({root} - seen)
        seen.add(root)
        while queue:
            yield (v := queue.popleft())
            queue += neighbours[v] - seen
            seen |= neighbours[v]
