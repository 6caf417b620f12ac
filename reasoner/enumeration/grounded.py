"""Apply criteria to many small mDAGs, grounding each once and assuming each graph in turn."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from gdag.asp.criterion import Criterion
from gdag.asp.rules import program
from gdag.asp.solver import Atoms, Solver
from gdag.deadline import NEVER, Deadline
from gdag.reasoner.criteria.apply import SHOW_EVIDENCE, certify, constants, first_certificate
from gdag.reasoner.criteria.kind import Certificate
from gdag.reasoner.enumeration.packed import encode, pack, pairs_of, unpack, upward_pairs
from gdag.reasoner.structure.mdag import MDAG

# The rule file that guesses the graph, and clingo's options.
_ONE_GRAPH = ("census/mdags", "--project=show", "--configuration=frumpy")
_ALL_FACETS = ("census/complexes", "--project=project", "--opt-mode=enum")

# From this many graphs on one DAG, listing a rule's models beats asking about each graph.
_MANY = 100

# A solver slows with each call, so after this many a new grounding is the quicker way.
_USES = 5_000


class GuessedGraph(NamedTuple):
    """A grounded program, and the literals of the graph that it guesses."""

    solver: Solver
    edges: list[int | None]
    choices: list[int | None]

    @classmethod
    def of(cls, solver: Solver, n: int, edge: str, choice: str, choices: int) -> "GuessedGraph":
        """Find the atoms `edge(U, V)` on n nodes, and those from `choice(0)` onwards."""
        edges = [solver.literal(edge, u, v) for u, v in upward_pairs(n)]
        return cls(solver, edges, [solver.literal(choice, i) for i in range(choices)])

    def fix(self, edges: int, chosen: int | None = None) -> list[int]:
        """Return the assumptions for these edges, and for these choices if they are given."""
        fixed = _signed(self.edges, edges)
        return fixed if chosen is None else fixed + _signed(self.choices, chosen)


class GroundedCriteria:
    """The built-in criteria, each grounded once for many graphs. Use it from one thread."""

    def __init__(self) -> None:
        self._guesses: dict[object, list[GuessedGraph]] = {}
        self._uses: Counter[object] = Counter()

    def fires(self, criterion: Criterion, packed: int, deadline: Deadline = NEVER) -> bool:
        """Return whether the rule has a model, which settles the graph unless it only proposes."""
        n, arrows, facets = unpack(packed)
        guesses = self._attempts(criterion, n, facets, _ONE_GRAPH, deadline)
        return any(guess.solver.satisfiable(guess.fix(arrows, facets)) for guess in guesses)

    def certificate(
        self, criterion: Criterion, mdag: MDAG, deadline: Deadline
    ) -> Certificate | None:
        """Return the certificate, unchecked, for an mDAG whose arrows point upwards, or None."""

        def build(atoms: Atoms) -> Certificate | None:
            return certify(criterion, mdag.dag, atoms, deadline)

        n, arrows, facets = unpack(encode(mdag))
        for guess in self._attempts(criterion, n, facets, _ONE_GRAPH, deadline):
            if found := first_certificate(guess.solver, build, guess.fix(arrows, facets)):
                return found
        return None

    def firing(self, criterion: Criterion, graphs: set[int], deadline: Deadline) -> set[int]:
        """Return those of some mDAGs on one DAG where the rule has a model."""
        n, arrows, _ = unpack(min(graphs))
        if len(graphs) < _MANY or n > 5:
            return {packed for packed in graphs if self.fires(criterion, packed, deadline)}
        used, costs = unpack(reduce(or_, graphs))[2], list[int]()
        for guess in self._attempts(criterion, n, used, _ALL_FACETS, deadline):
            unused = [x for x in _signed(guess.choices, used) if x < 0]
            guess.solver.each(lambda model: costs.append(model.cost[0]), guess.fix(arrows) + unused)
        return graphs.intersection(pack(n, arrows, cost << 3) for cost in costs)

    def _attempts(
        self, criterion: Criterion, n: int, facets: int, mode: tuple[str, ...], deadline: Deadline
    ) -> Iterator[GuessedGraph]:
        """Yield a grounding for each attempt, in which these facets can be assumed."""
        only_pairs = n > 4 and not facets & ~pairs_of(n)
        key = criterion.name, n, only_pairs, mode
        self._uses[key] += 1
        if self._uses[key] % _USES == 1:
            space, *options = mode
            rules = criterion.program(without=("projection", "graph"))
            texts = program(space), rules, SHOW_EVIDENCE, "only_pairs." if only_pairs else ""
            solvers = (
                Solver(*texts, options=[*options, *constants({**attempt, "n": n})])
                for attempt in criterion.attempts
            )
            self._guesses[key] = [
                GuessedGraph.of(each, n, "arrow", "chosen", 2**n) for each in solvers
            ]
        for guess in self._guesses[key]:
            guess.solver.deadline = deadline
            yield guess


def _signed(literals: list[int | None], bits: int) -> list[int]:
    return [x if bits >> i & 1 else -x for i, x in enumerate(literals) if x]
