"""Guess the parents of undecided nodes, and turn failed guesses into a proof by cases.

A guess denies a node some parents. When it leads to an obstacle, the opposite case is that
the node takes one of them. Guesses that an obstacle does not use are skipped on the way back.
"""

from collections import Counter, defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from gdag.reasoner.morality.elimination import MarkedElimination
from gdag.reasoner.morality.guessing import STRATEGIES, Guess, guess
from gdag.reasoner.morality.obstacles import NEEDS, Forced, Obstacle, find_obstacle, stuck_arrows
from gdag.reasoner.morality.problem import Ends

_HORIZON = 200
_FRUITLESS_DEAD_ENDS = 3


class Split(NamedTuple):
    """Two cases: `node` has none of these `parents`, or it has at least one."""

    node: int
    parents: set[int]


CaseTree = list[Split | Obstacle]
"""A tree of cases in prefix order: a split, its first case, then its second case."""


@dataclass
class _Level:
    """A split, what came before it, and the proof of its first case once there is one."""

    split: Split
    allowed: set[int]
    removed: int
    refuted: CaseTree = field(default_factory=list)
    uses: set[Ends] = field(default_factory=set)

    def among(self, uses: Set[Ends]) -> bool:
        v, parents = self.split
        return (NEEDS, v) in uses if self.refuted else any((a, v) in uses for a in parents)


class ParentSearch:
    """A search from a reduced graph, a step at a time. It ends in a DAG or in a `proof`.

    It starts again with another strategy after a few dead ends that get no further. One that is
    `refuting` never does, and splits on the nodes that recent dead ends depended on.
    """

    def __init__(self, state: MarkedElimination, refuting: bool = False) -> None:
        self.state = state
        self.families = state.families
        self.proof: CaseTree | None = None
        self.dead_ends = self.restarts = 0
        self.refuting = refuting
        self._involvement: Counter[int] = Counter()
        self._levels: list[_Level] = []
        self._guesses: dict[int, Guess] = {}
        self._queue: list[tuple[float, int]] = []
        self._stale = set(state.undecided)
        self._missed: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._furthest = self._stalled = 0
        self._random = Random(0)

    def refuter(self, state: MarkedElimination) -> "ParentSearch":
        """Return a refuting search from `state` that starts with what this one has learnt."""
        other = ParentSearch(state, refuting=True)
        other.dead_ends, other.restarts = self.dead_ends, self.restarts
        other._involvement.update(self._involvement)
        other._missed.update({v: counts.copy() for v, counts in self._missed.items()})
        return other

    @property
    def ended(self) -> bool:
        """Whether the graph is decided."""
        return self.state.finished or self.proof is not None

    def step(self) -> None:
        """Make one guess, or recover from one dead end."""
        if self.state.undecided:
            self._descend()
            return
        self.dead_ends += 1
        self._stalled += 1
        if len(self.state.parents) > self._furthest:
            self._furthest, self._stalled = len(self.state.parents), 0
        if not self.refuting and self._stalled > _FRUITLESS_DEAD_ENDS * 2 ** (
            self.restarts // STRATEGIES
        ):
            self._restart()
        else:
            self._back_up(*self._earliest_obstacle())

    def _restart(self) -> None:
        while self._levels:
            self._undo(self._levels.pop())
        self.restarts += 1
        self._furthest = self._stalled = 0
        self._queue.clear()
        self._stale = set(self.state.undecided)

    def _descend(self) -> None:
        state, guesses = self.state, self._guesses
        for v in self._stale & state.undecided:
            denied, risk = guess(state, v, self._missed[v], self.restarts % STRATEGIES)
            if self.restarts > STRATEGIES and not self.refuting:
                # Every strategy has failed once, and would take much the same way again.
                risk *= self._random.uniform(0.5, 1.5)
            guesses[v] = Guess(denied, risk)
            heappush(self._queue, (risk, v))
        self._stale = set()
        v = self._most_involved() if self.refuting else self._safest()
        split = Split(v, guesses[v].denied)
        self._levels.append(_Level(split, self.families.allowed[v], len(state.parents)))
        self._deny(self._levels[-1])

    def _safest(self) -> int:
        while True:
            risk, v = heappop(self._queue)
            if v in self.state.undecided and risk == self._guesses[v].risk:
                return v

    def _most_involved(self) -> int:
        return max(
            self.state.undecided, key=lambda v: (self._involvement[v], -self._guesses[v].risk, v)
        )

    def _deny(self, level: _Level) -> None:
        v, parents = level.split
        self.families.allowed[v] = level.allowed - parents
        self._stale |= self.state.reduce([v])

    def _undo(self, level: _Level) -> None:
        v = level.split.node
        self.families.allowed[v] = level.allowed
        if level.refuted:
            self.families.needs[v] = self.families.needs[v][:-1]
        self._stale |= self.state.restore(level.removed, v)

    def _earliest_obstacle(self) -> tuple[Obstacle, set[Ends]]:
        """Take back guesses for as long as some node stays stuck, and return an obstacle."""
        state, levels = self.state, self._levels
        horizon = len(state.parents) + _HORIZON
        forced = stuck_arrows(state)
        while forced is not None:
            last = next((level for level in reversed(levels) if self._matters(level, forced)), None)
            if last is None or last.refuted:
                return find_obstacle(state, forced)
            while levels[-1] is not last:
                self._undo(levels.pop())
            self._undo(last)
            forced = stuck_arrows(state, horizon - len(state.parents))
            if forced is not None:
                levels.pop()
        self._deny(levels[-1])
        forced = stuck_arrows(state)
        assert forced is not None
        return find_obstacle(state, forced)

    def _matters(self, level: _Level, forced: Forced) -> bool:
        """Return whether the forced arrows might depend on the case that a level is in."""
        v, denied = level.split
        if level.refuted:
            return v not in self.state.parents
        return any(
            not forced[a].isdisjoint(level.allowed if a in denied else denied)
            for a in level.allowed
        )

    def _back_up(self, obstacle: Obstacle, uses: set[Ends]) -> None:
        proof: CaseTree = [obstacle]
        while self._levels:
            level = self._levels.pop()
            self._undo(level)
            if not level.among(uses):
                continue
            self._involvement[level.split.node] += self.dead_ends
            if level.refuted:
                proof = [level.split, *level.refuted, *proof]
                uses |= level.uses
                continue
            v, denied = level.split
            missed = {a for a in denied if (a, v) in uses}
            uses -= {(a, v) for a in missed}
            self._levels.append(_Level(Split(v, missed), level.allowed, level.removed, proof, uses))
            self._missed[v].update(missed)
            self.families.needs[v] = [*self.families.needs.get(v, ()), missed]
            self.state.undecided.remove(v)
            self._stale |= self.state.reduce([v])
            return
        self.proof = proof
