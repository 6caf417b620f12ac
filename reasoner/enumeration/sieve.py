"""Apply a criterion to many small mDAGs, grounding it once and assuming each graph in turn."""

from collections.abc import Collection
from functools import cached_property

from clingo import Model

from gdag.asp.criterion import Criterion
from gdag.asp.rules import program
from gdag.asp.solver import Atoms, Solver, read_atoms
from gdag.deadline import NEVER, Deadline
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import SHOW_EVIDENCE, certify, constants, first_certificate
from gdag.reasoner.enumeration.graphs import Shape, upward_pairs


class Assumed:
    """A grounded program, and the literals that fix the graph that it guesses."""

    def __init__(self, solver: Solver, n: int, edge: str, code: str, bits: int) -> None:
        self.solver = solver
        self._edges = [solver.literal(edge, u, v) for u, v in upward_pairs(n)]
        self._code = [solver.literal(code, bit) for bit in range(bits)]

    def fix(self, edges: int, code: int | None = None) -> list[int]:
        """Return the assumptions for these edges, and for this code if one is given."""
        fixed = _signed(self._edges, edges)
        return fixed if code is None else fixed + _signed(self._code, code)


class Sieve:
    """One built-in criterion, grounded for all mDAGs of n observed nodes."""

    def __init__(self, criterion: Criterion, n: int) -> None:
        self.criterion, self.n = criterion, n

    def fires(self, shape: Shape, deadline: Deadline = NEVER) -> bool:
        """Return whether the rule has a model, which settles the graph if the rule is graphical."""
        for assumed in self._single:
            assumed.solver.deadline = deadline
            if assumed.solver.satisfiable(assumed.fix(shape.arrows, shape.facets)):
                return True
        return False

    def certificate(self, shape: Shape, deadline: Deadline = NEVER) -> Json | None:
        """Return the criterion's certificate for `shape.dag`, unchecked, or None."""

        def build(atoms: Atoms) -> Json | None:
            return certify(self.criterion, shape.dag, atoms, deadline)

        for assumed in self._single:
            assumed.solver.deadline = deadline
            fixed = assumed.fix(shape.arrows, shape.facets)
            if found := first_certificate(assumed.solver, build, fixed):
                return found
        return None

    def sift(
        self, arrows: int, wanted: Collection[int] = (), deadline: Deadline = NEVER
    ) -> dict[int, Atoms | None]:
        """Return the facets of all mDAGs on these arrows where the rule has a model.

        The model comes with those that are `wanted`. This needs n <= 5.
        """
        found: dict[int, Atoms | None] = {}

        def visit(model: Model) -> None:
            code = model.cost[0] << 3
            found[code] = read_atoms(model.symbols(shown=True)) if code in wanted else None

        for assumed in self._bulk:
            assumed.solver.deadline = deadline
            assumed.solver.each(visit, assumed.fix(arrows))
        return found

    @cached_property
    def _single(self) -> list[Assumed]:
        return self._ground("census/mdags", "--project=show")

    @cached_property
    def _bulk(self) -> list[Assumed]:
        return self._ground("census/complexes", "--project=project", "--opt-mode=enum")

    def _ground(self, space: str, *options: str) -> list[Assumed]:
        rules = self.criterion.program(without=("projection", "graph"))
        texts = program(space), rules, SHOW_EVIDENCE
        solvers = (
            Solver(*texts, options=[*options, *constants({**attempt, "n": self.n})])
            for attempt in self.criterion.attempts
        )
        return [Assumed(solver, self.n, "arrow", "chosen", 2**self.n) for solver in solvers]


def _signed(literals: list[int | None], bits: int) -> list[int]:
    return [x if bits >> i & 1 else -x for i, x in enumerate(literals) if x]
