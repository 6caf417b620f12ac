"""Find arrows that every DAG would need, and that no DAG can have together.

Let each ready node explain everything that any choice of its parents could. An edge at v that
no other node explains even so must be an arrow into v. If some node cannot take all the
parents that are forced on it, there is no DAG.
"""

import math
from array import array
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from gdag.reasoner.morality.elimination import MarkedElimination
from gdag.reasoner.morality.families import Families
from gdag.reasoner.morality.problem import Ends

NEEDS = -1
"""The tail of an assumed arrow that stands for all that its head is assumed to need."""

_Parents = dict[int, set[int]]

_NEARBY = 40
_EFFORT = 100_000


@dataclass(frozen=True)
class Obstacle:
    """Forced arrows, from `tails` to `heads`, among which `node` has too many parents.

    A proof by cases holds many, so the arrows are packed.
    """

    node: int
    tails: Sequence[int]
    heads: Sequence[int]

    @property
    def arrows(self) -> list[Ends]:
        """The forced arrows, in the order in which each came to be needed."""
        return list(zip(self.tails, self.heads, strict=True))


ObstacleAndUses = tuple[Obstacle, set[Ends]]
"""An obstacle, and the arrows that it assumes to be absent."""


class Forced(_Parents):
    """The parents that are forced on each node, as changes to a table that stays as it is."""

    def __init__(self, families: Families, base: Sequence[set[int]] | None = None) -> None:
        self.families = families
        self.base = base
        self.ready: set[int] = set()

    def __missing__(self, v: int) -> set[int]:
        return self.base[v] if self.base else set()

    def relax(self, nodes: Iterable[int], enough: float = math.inf) -> bool:
        """Drop each arrow that another node could explain; stop once `enough` nodes are ready.

        Returns whether it ran to the end.
        """
        families = self.families
        queue = deque(nodes)
        queued = set(queue)
        tried: dict[int, int] = {}
        while queue and len(self.ready) < enough:
            v = queue.popleft()
            queued.remove(v)
            if v not in self.ready and not families.possible(v, self[v]):
                continue
            families.deadline.check()
            self.ready.add(v)
            pool = families.pool(v, self[v])
            if tried.get(v) == len(pool):
                continue
            tried[v] = len(pool)
            for a in pool:
                if a != v and (ends := self[a] & pool):
                    ends = families.marriageable(a, ends) | (ends & {v})
                    self[a] = self[a] - ends
                    if ends and a not in queued:
                        queue.append(a)
                        queued.add(a)
        return not queue

    def stuck(self, nodes: Iterable[int]) -> list[int]:
        """Return those of the nodes that cannot take their forced parents."""
        possible = self.families.possible
        return [v for v in nodes if v not in self.ready and not possible(v, self[v])]


class _ObstacleBuilder:
    """Collects arrows until they force one another, staying near the nodes that it has."""

    def __init__(self, forced: Forced) -> None:
        self.forced = forced
        self.families = forced.families
        self.kept: dict[int, set[int]] = {}
        self.uses: set[Ends] = set()
        self.age: dict[int, int] = {}
        self.arrows: list[Ends] = []
        self.blocked: set[int] = set()

    def obstacle(self, node: int) -> ObstacleAndUses:
        """Return the arrows that show why a stuck node is stuck, and few others."""
        self.block(node, set())
        for u, v in self.arrows:
            self.families.deadline.check()
            for w in self.families.explainers(v, u):
                if w not in self.blocked:
                    self.block(w, {u, v} - {w})
        tails, heads = (array("i", [arrow[end] for arrow in self.arrows]) for end in (0, 1))
        return Obstacle(node, tails, heads), self.uses

    def block(self, w: int, extra: set[int]) -> None:
        """Keep enough of w's forced parents that it cannot take them with `extra`."""
        problem, allowed = self.families.problem, self.families.allowed[w]
        around, forced = problem.around, self.forced[w]
        have = self.kept.get(w, set())
        if any(not have <= around[a] for a in extra):
            return
        if rivals := [b for a in extra for b in forced - around[a]]:
            self.keep(w, [min(rivals, key=self.rank)])
        elif problem.non_adjacent(forced):
            a = min((a for a in forced if not forced <= around[a]), key=self.rank)
            self.keep(w, [a, min(forced - around[a], key=self.rank)])
        elif banned := (extra - allowed) or (forced - allowed):
            a = min(banned, key=lambda a: (a, w) not in self.uses)
            self.uses.add((a, w))
            self.keep(w, {a} - extra)
        else:
            self.uses |= {(NEEDS, w), *((a, w) for a in around[w] - allowed)}
            self.keep(w, forced)
        if problem.non_adjacent(self.kept.get(w, set())):
            self.blocked.add(w)

    def rank(self, v: int) -> tuple[float, int]:
        return self.age.get(v, math.inf), len(self.forced[v])

    def keep(self, v: int, parents: Iterable[int]) -> None:
        for u in parents:
            if u not in self.kept.setdefault(v, set()):
                self.kept[v].add(u)
                self.arrows.append((u, v))
                self.age.setdefault(v, len(self.age))
                self.age.setdefault(u, len(self.age))


def stuck_arrows(state: MarkedElimination, horizon: float = math.inf) -> Forced | None:
    """Return the forced arrows if they leave a node stuck before `horizon` nodes are ready."""
    forced = Forced(state.families, state.unexplained)
    left = len(state.unexplained) - len(state.parents)
    ended = forced.relax(state.undecided, min(horizon, left))
    return forced if ended and len(forced.ready) < left else None


def find_obstacle(state: MarkedElimination, forced: Forced) -> ObstacleAndUses:
    """Return an obstacle among forced arrows that leave a node stuck."""
    left = len(state.unexplained) - len(state.parents)
    # The fault is likely to be near the place where the elimination came to a halt.
    latest = islice(reversed(state.parents.values()), _NEARBY)
    centre = forced.stuck(chain(reversed(forced), *latest))[:_NEARBY]
    nearby = dict.fromkeys(centre)
    queue, size = deque(nearby), _NEARBY
    while queue and size < left // 2:
        while queue and len(nearby) < size:
            further = [u for u in forced[queue.popleft()] if u not in nearby]
            nearby.update(dict.fromkeys(further))
            queue += further
        if found := _within(forced.families, forced, list(nearby)):
            return found
        size *= 3
    return _ObstacleBuilder(forced).obstacle((centre or forced.stuck(state.remaining()))[0])


def smallest(families: Families, obstacle: Obstacle) -> Obstacle:
    """Return a part of an obstacle that is still one, by leaving out ever fewer nodes at once."""
    table = _table(obstacle)
    nodes = list(table)
    step, effort = len(nodes), _EFFORT
    while step > 1:
        step, end = (step + 1) // 2, len(nodes)
        while end > 0 and effort > 0:
            effort -= sum(len(families.allowed[v]) for v in nodes)
            start = max(0, end - step)
            if found := _within(families, table, nodes[:start] + nodes[end:]):
                obstacle, table = found[0], _table(found[0])
            end = sum(v in table for v in nodes[:start])
            nodes = [v for v in nodes if v in table]
    return obstacle


def _table(obstacle: Obstacle) -> _Parents:
    table: _Parents = {}
    for u, v in obstacle.arrows:
        table.setdefault(v, set()).add(u)
        table.setdefault(u, set())
    return table


def _within(families: Families, table: _Parents, nodes: list[int]) -> ObstacleAndUses | None:
    """Return an obstacle among the forced arrows that join these nodes, if there is one."""
    inside = set(nodes)
    forced = Forced(families)
    forced.update({v: table[v] & inside for v in nodes})
    outside = set().union(*[families.problem.around[v] for v in nodes]) - inside
    forced.relax([*nodes, *outside])
    stuck = forced.stuck(nodes)
    return _ObstacleBuilder(forced).obstacle(stuck[0]) if stuck else None
