"""Run response tables in every world at once.

A world is a number with one digit for each source, and a set of worlds is an integer with
one bit for each. A node's cell in a world is that world with the digits it cannot see at 0.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import product
from operator import or_
from typing import TypedDict

from gdag.deadline import Deadline
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.supports.problem import Problem


class ResponseTable(TypedDict):
    """Each entry lists the parents' values, the sources' values, and what the node may show."""

    node: str
    parents: list[str]
    sources: list[int]
    table: list[list[list[int | str]]]


class ResponseTables(TypedDict):
    """A model as certificates hold it, with the number of values of each source."""

    sources: list[int]
    responses: list[ResponseTable]


class Grid:
    """All worlds of some sources that have `values` values each."""

    def __init__(self, sources: Sequence[Sequence[int]], nodes: Iterable[int], values: int):
        self.values = values
        self.size: int = values ** len(sources)
        self.strides: list[int] = [values**s for s in range(len(sources))]
        self.feeding = {v: [s for s, fed in enumerate(sources) if v in fed] for v in nodes}

    def digit(self, world: int, source: int) -> int:
        """Return a source's value in a world."""
        return world // self.strides[source] % self.values

    def cell(self, world: int, v: int) -> int:
        """Return what a node sees of a world."""
        return sum([self.digit(world, s) * self.strides[s] for s in self.feeding[v]])

    def cells(self, v: int) -> list[int]:
        """Return all that a node can see."""
        places = (range(0, self.values * self.strides[s], self.strides[s]) for s in self.feeding[v])
        return list(map(sum, product(*places)))

    def diagonal(self, value: int) -> int:
        """Return the world in which every source has this value."""
        return value * sum(self.strides)

    def around(self, cells: Iterable[int], seen: Sequence[int]) -> int:
        """Return the set of worlds that match one of the cells on the sources in `seen`."""
        flags = bytearray(self.size // 8 + 1)
        for cell in cells:
            flags[cell >> 3] |= 1 << (cell & 7)
        worlds = int.from_bytes(flags, "little")
        for s, stride in enumerate(self.strides):
            if s not in seen:
                worlds = reduce(or_, [worlds << i * stride for i in range(self.values)])
        return worlds


class Model:
    """Response tables, with the worlds that reach each prefix and those that leave the support."""

    def __init__(
        self, problem: Problem, grid: Grid, responds: Iterable[Sequence[int]], deadline: Deadline
    ) -> None:
        self.problem, self.grid, self.deadline = problem, grid, deadline
        self.cells: list[list[int]] = [[] for _ in problem.options]
        for o, cell in responds:
            self.cells[o].append(cell)
        taking = [
            grid.around(cells, grid.feeding[option.node])
            for option, cells in zip(problem.options, self.cells, strict=True)
        ]
        self.reaching = [(1 << grid.size) - 1] * len(problem.follows)
        self.leaving = 0
        for x, onward in enumerate(problem.follows):
            deadline.check()
            for o in problem.faced(x):
                if o in onward:
                    self.reaching[onward[o]] = self.reaching[x] & taking[o]
                else:
                    self.leaving |= self.reaching[x] & taking[o]

    def missing(self) -> list[int]:
        """Return the rows of the support that no world gives."""
        return [row for row, leaf in enumerate(self.problem.leaves) if not self.reaching[leaf]]

    def to_json(self, rows: Iterable[int]) -> ResponseTables:
        """Return the model without the source values and entries that these rows can spare."""
        problem = self.problem
        kept, worlds = self._needed_values([self.reaching[problem.leaves[row]] for row in rows])
        used = [s for s, values in enumerate(kept) if len(values) > 1]
        tables: list[defaultdict[tuple[Outcome, Outcome], list[int | str]]]
        tables = [defaultdict(list) for _ in problem.names]
        for v, context, value in problem.forced:
            tables[v][context, ()].append(value)
        arriving: defaultdict[int, int] = defaultdict(int)
        for onward in problem.follows:
            for o, y in onward.items():
                arriving[o] |= self.reaching[y] & worlds
        for o, (v, context, value) in enumerate(problem.options):
            for setting in self._settings(v, self.cells[o] if arriving[o] else (), kept):
                tables[v][context, setting].append(value)
        return {
            "sources": [len(kept[s]) for s in used],
            "responses": [
                {
                    "node": problem.names[v],
                    "parents": [problem.names[u] for u in problem.parents[v]],
                    "sources": [i for i, s in enumerate(used) if v in problem.sources[s]],
                    "table": [
                        [list(context), list(setting), values]
                        for (context, setting), values in sorted(tables[v].items(), key=repr)
                    ],
                }
                for v in problem.order
            ],
        }

    def _needed_values(self, wanted: Sequence[int]) -> tuple[list[list[int]], int]:
        """Return few source values that keep a world of each wanted set, and their worlds."""
        grid = self.grid
        worlds = (1 << grid.size) - 1
        kept = [list(range(grid.values)) for _ in grid.strides]
        for s, stride in enumerate(grid.strides):
            at_zero = grid.around([0], [s])
            for value in range(grid.values):
                self.deadline.check()
                fewer = worlds & ~(at_zero << value * stride)
                if fewer and all(fewer & giving for giving in wanted):
                    worlds = fewer
                    kept[s].remove(value)
        return kept, worlds

    def _settings(
        self, v: int, cells: Iterable[int], kept: Sequence[Sequence[int]]
    ) -> Iterator[tuple[int, ...]]:
        for cell in cells:
            digits = [(kept[s], self.grid.digit(cell, s)) for s in self.grid.feeding[v]]
            if all(digit in values for values, digit in digits):
                yield tuple(values.index(digit) for values, digit in digits if len(values) > 1)
