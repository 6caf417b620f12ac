"""Let the rule file decide what an elimination has left."""

from functools import cached_property

from gdag.asp.children import QUICK, bounded
from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.errors import BugError
from gdag.reasoner.morality.elimination import MarkedElimination

MAX_PAIRS = 1_000_000
"""More pairs of candidates than this would take more than half a gigabyte."""


class Remainder:
    """The nodes that are left, and the parents that each might take."""

    def __init__(self, state: MarkedElimination, rules: str = "morality/moral") -> None:
        self.state, self.rules = state, rules
        self.candidates = {}
        for v in state.remaining():
            state.families.deadline.check()
            self.candidates[v] = state.useful(v)
        self.pairs = sum(len(nodes) * (len(nodes) - 1) // 2 for nodes in self.candidates.values())

    def solve(self, deadline: Deadline) -> bool:
        """Return whether the elimination can be finished, and finish it if so."""
        if self.pairs > QUICK:
            picks = bounded(solve_facts, self._facts(), deadline=deadline)
        else:  # Staying here, the solver keeps what it learns from one turn to the next.
            self._solver.deadline = deadline
            picks = _picks(self._solver)
        if picks is None:
            return False
        state = self.state
        # With one clique each, the nodes have no choice left, and go in the model's order.
        for v in self.candidates:
            state.families.allowed[v] = {v}
        for v, u in picks:
            state.families.allowed[v].add(u)
        state.undecided.clear()
        state.reduce(self.candidates)
        if not state.finished:
            raise BugError(f"a model of the morality rules gives no DAG:\n{self._facts()}")
        return True

    def solve_within(self, conflicts: int, deadline: Deadline) -> bool | None:
        """Do the same for a small graph, but return None after so many conflicts."""
        return self._solver.satisfiable_within(conflicts) and self.solve(deadline)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(program(self.rules), self._facts())

    def _facts(self) -> str:
        problem, left = self.state.families.problem, self.candidates.keys()
        facts = [f"required({u},{v})." for u, v in problem.required]
        for v, candidates in self.candidates.items():
            facts += [f"adjacent({v},{u})." for u in problem.around[v] if u > v and u in left]
            facts += [f"unexplained({v},{u})." for u in self.state.unexplained[v]]
            facts += [f"candidate({v},{u})." for u in candidates]
        return "\n".join(facts)


def solve_facts(facts: str, deadline: Deadline) -> list[list[int]] | None:
    """Return the `picks` of some model, or None if there is no model."""
    return _picks(Solver(program("morality/moral"), facts, deadline=deadline))


def _picks(solver: Solver) -> list[list[int]] | None:
    model = solver.first()
    return None if model is None else model["picks"]
