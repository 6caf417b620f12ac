"""Decide a support by giving the sources more and more values.

With t values each, either all outcomes may be made to occur, or some t of them, the seeds,
may be shown never to occur together. One of the two happens by the time that t is the size
of the support, and usually long before.
"""

import random
from collections.abc import Collection, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import TooLarge
from gdag.reasoner.supports.model import Grid, Model
from gdag.reasoner.supports.problem import OutcomeTable, Problem

MAX_BITS = 2**30
"""Worlds times prefixes, which bounds the memory for running a model."""

MAX_GROUND = 500_000
"""Table entries plus one world's rules, which bounds a grounding that cannot be stopped."""

# The rules for all worlds are grounded if they are this few. Otherwise worlds are added in
# batches, once they go wrong.
_EAGER = 150_000
_BATCH = 5_000
# What is spent on each number of values before trying more: conflicts for each outcome in
# the search for a model, sets of seeds, and rules solved in the search for a pair.
_CONFLICTS = 10
_PROBES = 4
_PAIRS = 1_000_000


class Worlds:
    """The rules, grounded with this many values for each source."""

    def __init__(self, problem: Problem, values: int, deadline: Deadline) -> None:
        self.problem = problem
        self.grid = grid = Grid(problem.sources, problem.free, values)
        self._rules = len(problem.follows) + problem.exits()
        size = problem.responses(values) + self._rules * values
        if size > MAX_GROUND or grid.size * len(problem.follows) > MAX_BITS:
            raise TooLarge
        cells = "".join([f"cell({v},{cell})." for v in problem.free for cell in grid.cells(v)])
        self.ground_size = grid.size * self._rules
        self.eager = self.ground_size <= _EAGER
        # Generous tables give the most outcomes, but go wrong in every world not yet added.
        options = ["--sign-def=pos" if self.eager else "--sign-def=neg"]
        texts = program("supports/worlds"), problem.facts(), cells
        self.solver = Solver(*texts, options=options, deadline=deadline)
        self._batches = 0
        self._random = random.Random(0)
        self._add(range(grid.size) if self.eager else [grid.diagonal(i) for i in range(values)])

    def covering(self) -> Model | None:
        """Look briefly for a model that gives every outcome. Finding none proves nothing."""
        assume = [self._literal("occurs", 0, leaf) for leaf in self.problem.leaves]
        atoms = self.solver.first_within(assume, _CONFLICTS * len(assume))
        return None if atoms is None else self._model(atoms["responds"])

    def seeded(self, seeds: Mapping[int, int]) -> Model | None:
        """Return a model that gives row `seeds[i]` where all sources are i, if there is one."""
        leaves, diagonal = self.problem.leaves, self.grid.diagonal
        assume = [self._literal("reaches", 0, diagonal(i), leaves[row]) for i, row in seeds.items()]
        while (atoms := self.solver.first(assume)) is not None:
            model = self._model(atoms["responds"])
            if not model.leaving:
                return model
            flags = f"{model.leaving:b}"[::-1]
            starts = self._random.choices(range(len(flags)), k=1 + _BATCH // self._rules)
            self._add({flags.find("1", start) for start in starts})
        return None

    def _model(self, responds: Sequence[Sequence[int]]) -> Model:
        return Model(self.problem, self.grid, responds, self.solver.deadline)

    def _literal(self, predicate: str, *arguments: int) -> int:
        literal = self.solver.literal(predicate, *arguments)
        assert literal is not None, "any one outcome can occur in any one world"
        return literal

    def _add(self, worlds: Collection[int]) -> None:
        b, cell = self._batches, self.grid.cell
        facts = [f"sees({b},{w},{v},{cell(w, v)})." for w in worlds for v in self.problem.free]
        self.solver.ground(f"facts{b}", text="".join(facts))
        self.solver.ground("batch", b)
        self._batches += 1


class Conflict(NamedTuple):
    """Rows that cannot all occur, by the value of the sources at which each was tried."""

    worlds: Worlds
    seeds: Mapping[int, int]

    def minimise(self, deadline: Deadline) -> tuple[list[int], list[Model] | None]:
        """Return fewer rows that conflict, and for each a model that gives all the others.

        If half of the time runs out there are no models, and the conflict may not be minimal.
        """
        seeds, models = dict(self.seeds), []
        self.worlds.solver.deadline = deadline.within(deadline.remaining / 2)
        try:
            for spared in sorted(seeds, key=seeds.__getitem__):
                others = {i: row for i, row in seeds.items() if i != spared}
                if model := self.worlds.seeded(others):
                    models.append(model)
                else:
                    seeds = others
        except OutOfTime:
            return sorted(seeds.values()), None
        return sorted(seeds.values()), models


def decide(problem: Problem, deadline: Deadline) -> Model | Conflict:
    """Return a model with exactly this support, or a conflict."""
    if not problem.free:
        return Model(problem, Grid((), (), 1), (), deadline)
    if problem.sources == [tuple(sorted(problem.free))] and problem.exits():
        return _one_source(problem, deadline)
    rng, seeds = random.Random(0), [0]
    # Doubling the number of worlds, at least, makes the last round cost most.
    growth = 2 ** (1 / max(1, len(problem.sources))) - 1
    while True:
        worlds = Worlds(problem, len(seeds), deadline)
        missing: list[int] = []
        for _ in range(_PROBES if worlds.eager and len(seeds) > 1 else 1):
            if missing:
                seeds = [*seeds[1:], rng.choice(missing)]
            model = worlds.seeded(dict(enumerate(seeds)))
            if model is None:
                return Conflict(worlds, dict(enumerate(seeds)))
            if not (missing := model.missing()):
                return model
        if worlds.eager and (model := worlds.covering()):
            return model
        if worlds.eager and len(seeds) == 2 and (conflict := _conflicting_pair(worlds, rng)):
            return conflict
        seeds += rng.sample(missing, min(len(missing), ceil(len(seeds) * growth)))


def conflict_of(problem: Problem, deadline: Deadline) -> OutcomeTable | None:
    """Return outcomes that cannot all occur, or None if a model has this support."""
    found = decide(problem, deadline)
    return problem.table(found.minimise(deadline)[0]) if isinstance(found, Conflict) else None


def _conflicting_pair(worlds: Worlds, rng: random.Random) -> Conflict | None:
    """Try pairs of rows that no model has yet given together. Most conflicts are pairs."""
    rows = range(len(worlds.problem.outcomes))
    given: list[set[int]] = []
    unsettled = list(rows)
    while unsettled and len(given) * worlds.ground_size < _PAIRS:
        row = rng.choice(unsettled)
        untried = set(rows).difference([row], *(rest for rest in given if row in rest))
        if not untried:
            unsettled.remove(row)
            continue
        seeds = {0: row, 1: rng.choice(sorted(untried))}
        if (model := worlds.seeded(seeds)) is None:
            return Conflict(worlds, seeds)
        given.append(set(rows).difference(model.missing()))
    return None


def _one_source(problem: Problem, deadline: Deadline) -> Model:
    """Return the model in which a source that every node sees picks the outcome."""
    grid = Grid(problem.sources, problem.free, len(problem.outcomes))
    if grid.size * len(problem.follows) > MAX_BITS:
        raise TooLarge
    before = {y: (x, o) for x, onward in enumerate(problem.follows) for o, y in onward.items()}
    responds = []
    for row, prefix in enumerate(problem.leaves):
        while prefix:
            prefix, o = before[prefix]
            responds.append((o, row))
    return Model(problem, grid, responds, deadline)
