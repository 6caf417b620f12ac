"""Look for a model of a large support by a local search.

Each step gives every source one more value, for the sake of an outcome that is still missing.
The old responses stay as they are, so that a step grounds little. Outcomes that stay missing gain
weight, until the values in their way are dropped.
"""

import random
from collections import Counter
from itertools import product
from math import prod

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.reasoner.supports.model import Grid, Model
from gdag.reasoner.supports.problem import Problem

SourceValues = tuple[int, ...]
"""A value for each of some sources. No two sources have a value in common."""

_MAX_PRIORITY = 30_000
_MOST_WORLDS = 2**20


class Growth:
    """A model that gives no outcome outside the support, and more and more of those inside."""

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self.problem, self.deadline = problem, deadline
        self._feeding = Grid(problem.sources, problem.free, 1).feeding
        self._values: list[list[int]] = [[] for _ in problem.sources]
        self._gives: dict[SourceValues, list[int]] = {}
        self._responds: dict[tuple[int, SourceValues], set[int]] = {}
        # A node without a source must be able to show whatever the support has it show.
        for o, option in enumerate(problem.options):
            if not self._feeding[option.node]:
                self._responds.setdefault((option.node, ()), set()).add(o)
        self._weight = dict.fromkeys(problem.leaves, 1)
        self._steps, self._random = 0, random.Random(0)

    def new_worlds(self) -> int:
        """Count the worlds that the next step grounds."""
        return prod(len(values) + 1 for values in self._values) - len(self._gives)

    def missing(self) -> list[int]:
        """Return the rows of the support that no world gives."""
        given = {leaf for leaves in self._gives.values() for leaf in leaves}
        return [row for row, leaf in enumerate(self.problem.leaves) if leaf not in given]

    def step(self) -> None:
        """Make the model give one of the outcomes that have been missing longest."""
        missing = [self.problem.leaves[row] for row in self.missing()]
        for leaf in missing:
            self._weight[leaf] += 1
        wanted = max(missing, key=lambda leaf: self._weight[leaf] + self._random.random())
        worth, count = self._worth(), len(self._values)
        new = range(self._steps * count, (self._steps + 1) * count)
        self._steps += 1
        grown = [[*values, k] for values, k in zip(self._values, new, strict=True)]
        facts = [f"old({k},{min(worth[k], _MAX_PRIORITY)})." for old in self._values for k in old]
        facts += [f"wanted({wanted}).", *(f"missing({leaf})." for leaf in missing)]
        cells: dict[tuple[int, SourceValues], int] = {}
        for w, world in enumerate(w for w in product(*grown) if w not in self._gives):
            facts += [f"uses({w},{k})." for k in world if k not in new]
            for v in self.problem.free:
                facts.append(
                    f"sees(0,{w},{v},{cells.setdefault(self._cell(v, world), len(cells))})."
                )
        for cell, c in cells.items():
            fixed = [f"responds({o},{c})." for o in self._responds.get(cell, ())]
            facts += fixed or [f"cell({cell[0]},{c})."]
        texts = program("supports/growth"), self.problem.facts(), "".join(facts)
        options = ["--heuristic=Domain", "--sign-def=neg"]
        solver = Solver(*texts, options=options, deadline=self.deadline)
        solver.ground("batch", 0)
        if (atoms := solver.first()) is None:
            return
        numbered = list(cells)
        for o, c in atoms["responds"]:
            self._responds.setdefault(numbered[c], set()).add(o)
        self._values = grown
        self._keep({*new, *(k for (k,) in atoms["keep"])})
        self._drop_idle_values()

    def model(self) -> Model | None:
        """Return the model, with values repeated until the sources have equally many."""
        grid = Grid(self.problem.sources, self.problem.free, max(map(len, self._values)))
        if grid.size > _MOST_WORLDS:
            return None
        responds = []
        for v in self.problem.free:
            for cell in grid.cells(v):
                world = [old[grid.digit(cell, s) % len(old)] for s, old in enumerate(self._values)]
                responds += [(o, cell) for o in sorted(self._responds[self._cell(v, tuple(world))])]
        return Model(self.problem, grid, responds, self.deadline)

    def _cell(self, v: int, world: SourceValues) -> tuple[int, SourceValues]:
        return v, tuple([world[s] for s in self._feeding[v]])

    def _keep(self, kept: set[int]) -> None:
        self._values = [[k for k in values if k in kept] for values in self._values]
        self._gives = {w: self._gives.get(w) or self._run(w) for w in product(*self._values)}

    def _run(self, world: SourceValues) -> list[int]:
        prefixes, follows = [0], self.problem.follows
        for v in self.problem.free:
            taken = self._responds[self._cell(v, world)]
            prefixes = [y for x in prefixes for o, y in follows[x].items() if o in taken]
        return prefixes

    def _worth(self) -> Counter[int]:
        """Return, for each value, the weight of the outcomes that would go with it."""
        needs: dict[int, set[int]] = {}
        for world, leaves in self._gives.items():
            for leaf in leaves:
                needs.setdefault(leaf, set(world)).intersection_update(world)
        worth = Counter[int]()
        for leaf, values in needs.items():
            worth.update(dict.fromkeys(values, self._weight[leaf]))
        return worth

    def _drop_idle_values(self) -> None:
        while True:
            self.deadline.check()
            worth = self._worth()
            idle = [k for values in self._values if len(values) > 1 for k in values if not worth[k]]
            if not idle:
                return
            self._keep({k for values in self._values for k in values} - {self._random.choice(idle)})
