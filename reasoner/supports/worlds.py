"""Decide a support by giving the sources more and more values.

With t values each, either all outcomes may be made to occur, or some t of them, the seeds,
may be shown never to occur together. One of the two happens by the time that t is the size
of the support, and usually long before. Between the rounds, `growth.py` looks for a model more
cheaply, and `suspects.py` picks the seeds that are most likely to conflict.
"""

import random
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import TooLarge
from gdag.reasoner.supports.growth import Growth
from gdag.reasoner.supports.model import Grid, Model
from gdag.reasoner.supports.problem import OutcomeTable, Problem
from gdag.reasoner.supports.suspects import Suspects

MAX_BITS = 2**30
"""Worlds times prefixes, which bounds the memory for running a model."""

MAX_GROUND = 500_000
"""Table entries plus one world's rules, which bounds a grounding that cannot be stopped."""

# The rules for all worlds are grounded if they are this few. Otherwise worlds are added in
# batches, once they go wrong.
_EAGER = 150_000
_BATCH = 5_000
_SAMPLED = 50
# Conflicts for each outcome in the search for a model that gives them all.
_CONFLICTS = 10
# The work between two rounds is counted in ground rules: a multiple of the last round's, and some
# for each pair of rows. A call of the solver costs as much as this many.
_ROUND = 10
_PER_PAIR = 50
_CALL = 1_000
# Up to this many rows, the rounds find a model sooner than the local search does.
_FEW_ROWS = 16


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
            self._add(self._near_seeds(model.leaving))
        return None

    def _near_seeds(self, worlds: int) -> list[int]:
        """Return a batch of these worlds. Those that mix few seeds are the most constrained."""
        grid, size, flags = self.grid, 1 + _BATCH // self._rules, f"{worlds:b}"[::-1]
        starts = self._random.choices(range(len(flags)), k=_SAMPLED * size)
        sample = dict.fromkeys(flags.find("1", start) for start in starts)
        sources = range(len(grid.strides))
        return sorted(sample, key=lambda w: len({grid.digit(w, s) for s in sources}))[:size]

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
    rows, rules = len(problem.outcomes), len(problem.follows) + problem.exits()
    suspects, growth, seeds = Suspects(rows), Growth(problem, deadline), [0]
    tried: list[Worlds] = []
    # Doubling the number of worlds makes the last round cost most.
    factor = 2 ** (1 / max(1, len(problem.sources)))
    while True:
        worlds = Worlds(problem, len(seeds), deadline)
        if found := _settled(worlds, seeds, suspects):
            return found
        if worlds.eager and (model := worlds.covering()):
            return model
        values = min(max(len(seeds) + 1, round(len(seeds) * factor)), rows)
        if len(seeds) > 1:
            tried += [worlds] if worlds.eager else []
            work = _ROUND * worlds.ground_size + _PER_PAIR * rows**2
            if rows > _FEW_ROWS and (model := _grown(growth, suspects, rules, work)):
                return model
            if found := _probed(tried, suspects, 2 * work):
                return found
        seeds = suspects.untried(values) or suspects.filled(seeds, values)


def _grown(growth: Growth, suspects: Suspects, rules: int, work: int) -> Model | None:
    """Go on with the local search for about this many ground rules."""
    while growth.missing() and (cost := growth.new_worlds() * rules) <= min(work, MAX_GROUND):
        work -= cost + _CALL * 10
        growth.step()
        if not (missing := growth.missing()):
            return growth.model()
        suspects.add(missing)
    return None


def _probed(tried: Sequence[Worlds], suspects: Suspects, work: int) -> Model | Conflict | None:
    """Try the rows that no model has given together, with as few values as possible."""
    for worlds in tried:
        share = work // len(tried)
        while share > 0 and (rows := suspects.untried(worlds.grid.values)):
            if found := _settled(worlds, rows, suspects):
                return found
            share -= worlds.ground_size + _CALL
    return None


def _settled(worlds: Worlds, rows: Sequence[int], suspects: Suspects) -> Model | Conflict | None:
    """Try some rows as seeds. If that decides nothing, record what the model misses."""
    seeds = dict(enumerate(rows))
    if (model := worlds.seeded(seeds)) is None:
        return Conflict(worlds, seeds)
    if not (missing := model.missing()):
        return model
    suspects.add(missing)
    return None


def conflict_of(problem: Problem, deadline: Deadline) -> OutcomeTable | None:
    """Return outcomes that cannot all occur, or None if a model has this support."""
    found = decide(problem, deadline)
    return problem.table(found.minimise(deadline)[0]) if isinstance(found, Conflict) else None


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
