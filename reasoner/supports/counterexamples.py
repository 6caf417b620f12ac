"""Classical models that dispose of many proposed supports at once."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.model import Grid

Triple = tuple[int, int, int]
"""A node and two outcomes."""

_FEW_WORLDS = 400
_MOST_WORLDS = 4_096
_CONFLICTS = 300


def triples(nodes: range, outcomes: int) -> list[Triple]:
    """Return every node with every pair of outcomes."""
    return [(v, i, j) for v in nodes for i, j in combinations(range(outcomes), 2)]


class Counterexamples:
    """Looks among small sources for models of supports with a fixed number of outcomes."""

    def __init__(self, nodes: range, projection: MDAG, outcomes: int, deadline: Deadline):
        self.nodes, self.outcomes, self.deadline = nodes, outcomes, deadline
        alone = set(nodes).difference(*projection.facets)
        self.sources: Sequence[Sequence[int]] = [*projection.facets, *([v] for v in sorted(alone))]
        count = len(self.sources)
        sizes = [c for c in range(2, outcomes + 1) if outcomes <= c**count <= _FEW_WORLDS]
        if outcomes > 5 and len(sizes) > 1 and sizes[0] == 2:
            del sizes[0]
        if not sizes and 2**count <= _MOST_WORLDS:
            sizes = [2]
        self.sizes = sorted({*sizes[:1], *sizes[-1:]})
        self._grounded: dict[int, tuple[Solver, dict[Triple, int]]] = {}

    def against(self, roots: Sequence[Triple]) -> Iterable[Triple] | None:
        """Return what some model for these roots confuses. Finding none proves nothing."""
        for values in self.sizes:
            if values not in self._grounded:
                self._grounded[values] = self._ground(values)
            solver, confuses = self._grounded[values]
            assume = [-confuses[root] for root in roots if confuses[root]]
            if (atoms := solver.first_within(assume, _CONFLICTS)) is not None:
                return [(v, i, j) for v, i, j in atoms["confuses"]]
        return None

    def facts(self, values: int) -> str:
        """Return the worlds for `counterexample.lp`, with this many values for each source."""
        grid = Grid(self.sources, self.nodes, values)
        facts = [f"sees({w},{v},{grid.cell(w, v)})." for w in range(grid.size) for v in self.nodes]
        if values == self.outcomes:
            facts += [f"seed({grid.diagonal(i)},{i})." for i in range(values)]
        return "".join(facts)

    def _ground(self, values: int) -> tuple[Solver, dict[Triple, int]]:
        texts = program("supports/counterexample"), self.facts(values)
        solver = Solver(*texts, options=[f"--const=k={self.outcomes}"], deadline=self.deadline)
        every = triples(self.nodes, self.outcomes)
        return solver, {triple: solver.literal("confuses", *triple) or 0 for triple in every}
