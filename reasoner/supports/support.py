"""Can a classical model have exactly these outcomes?"""

from collections.abc import Iterable

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.errors import BugError
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.supports import require_infeasible
from gdag.reasoner.checker.witness import Outcome
from gdag.reasoner.checker.worlds import TooManyWorlds
from gdag.reasoner.graph import Graph
from gdag.reasoner.result import Json
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.problem import Problem
from gdag.reasoner.supports.worlds import Conflict, TooLarge, decide


def refute(dag: GDAG, outcomes: Iterable[Outcome], deadline: Deadline) -> Json | None:
    """Return a checked table of outcomes that cannot all occur, or None if a model has them.

    Raises `OutOfTime` if time or memory runs out first.
    """
    problem = Problem(dag, mdag(dag), outcomes, deadline)
    found = decide(problem, deadline)
    if not isinstance(found, Conflict):
        return None
    conflict = problem.table(found.minimise(deadline.within(deadline.remaining / 2))[0])
    graph = CausalGraph(dag.names, dag.n_observed, dag.edges, deadline)
    try:
        require_infeasible(graph, problem.outcomes, conflict)
    except TooManyWorlds:
        raise TooLarge from None
    except Invalid as fault:
        raise BugError(
            f"{fault}. Please report:\n{Graph.from_dag(dag)}{problem.outcomes}"
        ) from None
    return conflict
