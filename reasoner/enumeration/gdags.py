"""The GDAGs on one DAG: their projections, and whether a failure among them is irreducible."""

from collections.abc import Callable
from functools import cached_property

from clingo import Model

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.reasoner.enumeration.graphs import Shape, gdag_of, upward_pairs
from gdag.reasoner.enumeration.sieve import Assumed
from gdag.reasoner.structure.projection import mdag


def shape_of(n: int, edges: int, latent: int) -> Shape:
    """Return one GDAG's projection."""
    dag = gdag_of(n, edges, latent)
    projection = mdag(dag)
    arrows, facets = projection.arrows, projection.facets
    pairs = upward_pairs(dag.n_observed)
    code = sum(1 << sum(1 << v for v in facet) for facet in facets)
    return Shape(dag.n_observed, sum(1 << pairs.index(arrow) for arrow in arrows), code)


class GdagRules:
    """The rules about GDAGs of n nodes, grounded once. Use it from one thread."""

    def __init__(self, n: int) -> None:
        self.n = n

    def projections(self, edges: int) -> dict[int, Shape]:
        """Return the projection for each set of latent nodes, as `shape_of` would. Needs n <= 7."""
        found = {}

        def visit(model: Model) -> None:
            latent, arrows, high, low = model.cost
            packed, facets = high << 28 | low, 0
            while packed:
                facets |= 1 << (packed & 127)
                packed >>= 7
            found[latent] = Shape(self.n - latent.bit_count(), arrows, facets & ~1)

        self._projected.solver.each(visit, self._projected.fix(edges))
        return found

    def irreducible(self, edges: int, latent: int, fails: Callable[[Shape], bool]) -> bool:
        """Return whether no reduction applies to a graph that fails the HLP condition."""
        assumed, pairs = self._reductions, upward_pairs(self.n)
        fixed = assumed.fix(edges, latent)
        if not assumed.solver.satisfiable(fixed):
            return False
        cuts = {
            sum(1 << pairs.index((u, v)) for u, v in m["cut"])
            for m in assumed.solver.models(assume=fixed)
        }
        return not any(fails(shape_of(self.n, edges & ~cut, latent)) for cut in cuts if cut)

    @cached_property
    def _projected(self) -> Assumed:
        return self._ground("census/projected", "--opt-mode=enum")

    @cached_property
    def _reductions(self) -> Assumed:
        return self._ground("census/reductions")

    def _ground(self, name: str, *options: str) -> Assumed:
        solver = Solver(program(name), options=[f"--const=n={self.n}", *options])
        return Assumed(solver, self.n, "edge", "latent", self.n)
