"""The GDAGs on one DAG: their projections, and whether a failure among them is irreducible."""

from collections.abc import Callable
from functools import cached_property

from clingo import Model

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.reasoner.enumeration.graphs import gdag_of
from gdag.reasoner.enumeration.grounded import GuessedGraph
from gdag.reasoner.enumeration.packed import edge_set, encode, pack
from gdag.reasoner.structure.projection import mdag


def projection_of(n: int, edges: int, latent: int) -> int:
    """Return one GDAG's projection, packed."""
    return encode(mdag(gdag_of(n, edges, latent)))


class GdagRules:
    """The rules about GDAGs of n nodes, grounded once. Use it from one thread."""

    def __init__(self, n: int) -> None:
        self.n = n

    def projections(self, edges: int) -> dict[int, int]:
        """Return `projection_of` for each set of latent nodes. Needs n <= 7."""
        found = {}

        def visit(model: Model) -> None:
            latent, arrows, high, low = model.cost
            listed, facets = high << 28 | low, 0
            while listed:
                facets |= 1 << (listed & 127)
                listed >>= 7
            found[latent] = pack(self.n - latent.bit_count(), arrows, facets & ~1)

        self._projected.solver.each(visit, self._projected.fix(edges))
        return found

    def irreducible(self, edges: int, latent: int, fails: Callable[[int], bool]) -> bool:
        """Return whether no reduction applies to a graph that fails the HLP condition."""
        solver, fixed = self._reductions.solver, self._reductions.fix(edges, latent)
        if not solver.satisfiable(fixed):
            return False
        cuts = {edge_set(atoms["cut"]) for atoms in solver.models(assume=fixed)}
        return not any(fails(projection_of(self.n, edges & ~cut, latent)) for cut in cuts if cut)

    @cached_property
    def _projected(self) -> GuessedGraph:
        return self._ground("census/projected", "--opt-mode=enum")

    @cached_property
    def _reductions(self) -> GuessedGraph:
        return self._ground("census/reductions")

    def _ground(self, name: str, *options: str) -> GuessedGraph:
        solver = Solver(program(name), options=[f"--const=n={self.n}", *options])
        return GuessedGraph.of(solver, self.n, "edge", "latent", self.n)
