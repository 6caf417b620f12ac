"""Can a classical model have exactly these outcomes?

The support of a distribution is the set of outcomes that occur. If no classical model on a
graph has that support, then no distribution with it is in C, whatever its probabilities.

>>> from gdag import load
>>> support(load("triangle"), [(0, 0, 0), (1, 1, 1)]).feasible
False
>>> support(load("triangle"), [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]).feasible
True
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.errors import BugError
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.questions.support import confirm
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.supports import require_infeasible
from gdag.reasoner.checker.witness import Outcome
from gdag.reasoner.checker.worlds import TooManyWorlds
from gdag.reasoner.core.result import Json
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.problem import Problem
from gdag.reasoner.supports.result import Feasibility
from gdag.reasoner.supports.worlds import Conflict, TooLarge, decide

if TYPE_CHECKING:
    from gdag.reasoner.supports.rows import Rows

_NOT_MINIMAL = "Time ran out before the set was shown to be minimal."
_SAMPLED = "This takes every outcome that the table lacks to be impossible, and not just rare."
_TOO_LARGE = "The possible worlds outgrew the size limit. Try fewer nodes or fewer values."


def support(
    graph: Diagram,
    table: "Rows",
    *,
    nodes: Sequence[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Feasibility:
    """Return a checked model with exactly the table's outcomes, or a checked conflict.

    The table is whatever `Distribution.load` reads, or plain rows. A row maps names to
    values, or lists values in the order of `nodes`, which is `graph.observed` by default.
    """
    from gdag.reasoner.supports.rows import read_support

    deadline = Deadline(timeout)
    dag = graph.dag
    dag.refuse_selection("support")
    outcomes, sampled = read_support(graph, table, nodes)
    try:
        certificate = _certificate(Problem(dag, mdag(dag), outcomes, deadline), deadline)
        feasible = "model" in certificate
        notes = [_NOT_MINIMAL] * (not certificate.get("minimal", True))
        notes += [_SAMPLED] * (sampled and not feasible)
        answer = Feasibility(graph, outcomes, feasible, certificate, " ".join(notes))
        with _checking(dag, outcomes):
            confirm(answer.to_json(), deadline)
    except TooLarge:
        return Feasibility(graph, outcomes, None, note=_TOO_LARGE)
    except OutOfTime:
        note = f"The search did not finish in {timeout:g} s. A longer --timeout may help."
        return Feasibility(graph, outcomes, None, note=note)
    return answer


def refute(dag: GDAG, outcomes: Iterable[Outcome], deadline: Deadline) -> Json | None:
    """Return a checked table of outcomes that cannot all occur, or None if a model has them.

    Raises `OutOfTime` if time or memory runs out first.
    """
    problem = Problem(dag, mdag(dag), outcomes, deadline)
    found = decide(problem, deadline)
    if not isinstance(found, Conflict):
        return None
    conflict = problem.table(found.minimise(deadline.within(deadline.remaining / 2))[0])
    with _checking(dag, problem.outcomes):
        graph = CausalGraph(dag.names, dag.n_observed, dag.edges, deadline)
        require_infeasible(graph, problem.outcomes, conflict)
    return conflict


def _certificate(problem: Problem, deadline: Deadline) -> Json:
    found = decide(problem, deadline)
    if not isinstance(found, Conflict):
        return {"model": found.to_json(range(len(problem.outcomes)))}
    rows, models = found.minimise(deadline.within(deadline.remaining / 2))
    certificate = {"conflict": problem.table(rows), "minimal": models is not None}
    if models is not None:
        pairs = zip(rows, models, strict=True)
        certificate["without"] = [model.to_json(set(rows) - {row}) for row, model in pairs]
    return certificate


@contextmanager
def _checking(dag: GDAG, outcomes: Sequence[Outcome]) -> Iterator[None]:
    try:
        yield
    except TooManyWorlds:
        raise TooLarge from None
    except Invalid as fault:
        raise BugError(
            f"an answer about a support failed its check ({fault}). "
            f"Please report this graph and these outcomes:\n{Graph.from_dag(dag)}{outcomes}"
        ) from None
