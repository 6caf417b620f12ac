"""Confirm that no classical model has a support, by a search over possible worlds.

A refutation is a table of some of the outcomes, the conflict. Suppose that a model gives all
of them and nothing outside the support. Keep only the values that each source takes in one
world for each conflicting outcome. Every combination of those values gives some outcome of
the support, and two worlds that agree on a node's sources and parents agree on the node.
The search shows that the worlds cannot be given outcomes in that way.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import require, typed
from gdag.reasoner.checker.witness import Outcome, read_outcomes
from gdag.reasoner.checker.worlds import MAX_BITS, Space, TooManyWorlds


def require_infeasible(graph: CausalGraph, outcomes: Collection[Outcome], refutation: Any) -> None:
    """Check that no classical model gives the refutation's rows and only these outcomes."""
    conflict = read_outcomes(graph, typed(refutation, dict, "a refutation"))
    rows = {outcome: row for row, outcome in enumerate(dict.fromkeys(outcomes))}
    require(all(o in rows for o in conflict), "a conflicting outcome is not in the support")
    search = _Search(graph, list(rows), [rows[outcome] for outcome in conflict])
    require(not search.succeeds(), "a classical model gives all of the conflicting outcomes")


class _Search:
    """Backtracking with propagation. A state holds, for each row, the worlds that may give it."""

    def __init__(self, graph: CausalGraph, outcomes: Sequence[Outcome], seeds: Sequence[int]):
        self.deadline = graph.deadline
        groups = {v: _by_response(graph, outcomes, v) for v in range(graph.n_observed)}
        # A node that its parents determine constrains nothing, whatever its sources.
        groups = {v: found for v, found in groups.items() if max(map(len, found)) > 1}
        free = sum(1 << v for v in groups)
        sources: list[int] = []
        for fed in sorted({facet & free for facet in graph.facets}, reverse=True):
            self.deadline.check()
            if fed.bit_count() > 1 and all(fed & ~larger for larger in sources):
                sources.append(fed)
        columns = [list(range(len(seeds))) for _ in sources]
        # A facet can carry its members' noise. Other nodes need a source of their own.
        for v in groups:
            if not any(fed >> v & 1 for fed in sources):
                sources.append(1 << v)
                columns.append(_noise(groups[v], seeds))
        self.space = Space([max(column) + 1 for column in columns], len(outcomes), self.deadline)
        self.nodes = [
            (found, [s for s, fed in enumerate(sources) if not fed >> v & 1])
            for v, found in groups.items()
        ]
        self.start = [self.space.everything] * len(outcomes)
        for i, seed in enumerate(seeds):
            world = self.space.world([column[i] for column in columns])
            self.start = _give(self.start, 1 << world, seed)

    def succeeds(self) -> bool:
        """Return whether every world can be given an outcome."""
        pending = [(self.start, 0)]
        troubled: dict[int, None] = {}
        while pending:
            if len(pending) * len(self.start) * self.space.count > 4 * MAX_BITS:
                raise TooManyWorlds
            state, number = pending.pop()
            if not self._propagate(state):
                troubled.pop(number, None)
                troubled[number] = None
                continue
            once = twice = thrice = 0
            for worlds in state:
                thrice |= twice & worlds
                twice |= once & worlds
                once |= worlds
            if not twice:
                return True
            # Return to the world that failed last; otherwise take one with few outcomes left.
            easiest = next(bits(twice & ~thrice or twice))
            number = next((w for w in reversed(troubled) if twice >> w & 1), easiest)
            world = 1 << number
            row = next(row for row, worlds in enumerate(state) if worlds & world)
            given = _give(state, world, row)
            state[row] ^= world
            pending += [(state, number), (given, number)]
        return False

    def _propagate(self, state: list[int]) -> bool:
        """Remove what cannot be. Return False if some world is left with no outcome."""
        changed = True
        while changed:
            changed = False
            for contexts, unseen in self.nodes:
                self.deadline.check()
                for rows, barred in self._barred(state, contexts):
                    barred = self.space.vary(barred, unseen)
                    for row in rows:
                        if state[row] & barred:
                            state[row] &= ~barred
                            changed = True
                if _union(state, range(len(state))) != self.space.everything:
                    return False
        return True

    def _barred(
        self, state: Sequence[int], contexts: Sequence[Sequence[Sequence[int]]]
    ) -> Iterator[tuple[Sequence[int], int]]:
        """Yield each response's rows, and the worlds sure to have its parents but another value."""
        possible = [[_union(state, rows) for rows in responses] for responses in contexts]
        met = [_union(worlds, range(len(worlds))) for worlds in possible]
        once = twice = 0
        for worlds in met:
            twice |= once & worlds
            once |= worlds
        for responses, each, worlds in zip(contexts, possible, met, strict=True):
            certain = worlds & ~twice
            for rows, allowed in zip(responses, each, strict=True):
                if allowed and (barred := certain & ~allowed):
                    self.deadline.check()
                    yield rows, barred


def _by_response(graph: CausalGraph, outcomes: Sequence[Outcome], v: int) -> list[list[list[int]]]:
    """Group the rows by the values of a node's parents, and then by its own."""
    graph.deadline.check()
    parents = list(bits(graph.arrows_into[v]))
    groups: defaultdict[Outcome, dict[object, list[int]]] = defaultdict(dict)
    for row, outcome in enumerate(outcomes):
        groups[tuple([outcome[u] for u in parents])].setdefault(outcome[v], []).append(row)
    return [list(responses.values()) for responses in groups.values()]


def _noise(contexts: Sequence[Sequence[Sequence[int]]], seeds: Sequence[int]) -> list[int]:
    """Return each seed's value of a private source.

    A node with no other source can draw its noise afresh for each setting of its parents, so
    the noise need only number the responses that the seeds show to one setting.
    """
    value, seeded = {}, set(seeds)
    for responses in contexts:
        for number, rows in enumerate(rows for rows in responses if seeded.intersection(rows)):
            value.update(dict.fromkeys(rows, number))
    return [value[seed] for seed in seeds]


def _give(state: Sequence[int], world: int, chosen: int) -> list[int]:
    return [worlds if row == chosen else worlds & ~world for row, worlds in enumerate(state)]


def _union(sets: Sequence[int], chosen: Collection[int]) -> int:
    found = 0
    for i in chosen:
        found |= sets[i]
    return found
