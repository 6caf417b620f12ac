"""Can a classical model have exactly these outcomes?

The support of a distribution is the set of outcomes that occur. If no classical model on a
graph has that support, then no distribution with it is in C, whatever its probabilities.

>>> from gdag import load
>>> support(load("triangle"), [(0, 0, 0), (1, 1, 1)]).feasible
False
>>> support(load("triangle"), [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]).feasible
True
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.errors import TooLarge
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.structure.queries import Nodes
from gdag.reasoner.supports.problem import OutcomeTable, Problem
from gdag.reasoner.supports.result import Feasibility, SupportCertificate
from gdag.reasoner.supports.worlds import Conflict, conflict_of, decide

if TYPE_CHECKING:
    from gdag.reasoner.supports.rows import Rows

_NOT_MINIMAL = "Time ran out before the set was shown to be minimal."
_SAMPLED = (
    "This takes every outcome that the table lacks to be impossible, but a missing row may just "
    "be rare. `gdag check` allows for that."
)
_TOO_LARGE = "The possible worlds outgrew the size limit. Try fewer nodes or fewer values."


def support(
    graph: GraphLike,
    table: "Rows",
    *,
    nodes: Sequence[str] | None = None,
    counts: str | None = None,
    ignore: Nodes = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Feasibility:
    """Return a checked model with exactly the table's outcomes, or a checked conflict.

    The table is whatever `Distribution.load` reads, or plain rows. A row maps names to
    values, or lists values in the order of `nodes`, which is `graph.observed` by default.
    `counts` and `ignore` name a table's columns.
    """
    graph = as_graph(graph)
    from gdag.reasoner.supports.rows import read_support

    deadline = Deadline(timeout)
    dag = graph.dag
    dag.refuse_selection("support")
    try:
        outcomes, sampled, remarks = read_support(graph, table, nodes, counts, ignore, deadline)
    except OutOfTime:
        note = f"The table was not read in {timeout:g} s. A longer --timeout may help."
        return Feasibility(graph, (), None, note=note)
    try:
        certificate = _certificate(Problem(dag, mdag(dag), outcomes, deadline), deadline)
        feasible = "model" in certificate
        notes = [] if certificate.get("minimal", True) else [_NOT_MINIMAL]
        if sampled and not feasible:
            notes.append(_SAMPLED)
        answer = Feasibility(graph, outcomes, feasible, certificate, " ".join([*notes, *remarks]))
        confirm(answer.to_json(), deadline)
    except TooLarge:
        return Feasibility(graph, outcomes, None, note=_TOO_LARGE)
    except OutOfTime:
        note = f"The search did not finish in {timeout:g} s. A longer --timeout may help."
        return Feasibility(graph, outcomes, None, note=note)
    return answer


def refute(dag: GDAG, outcomes: Iterable[Outcome], deadline: Deadline) -> OutcomeTable | None:
    """Return outcomes that cannot all occur, unconfirmed, or None if a model has them."""
    return conflict_of(Problem(dag, mdag(dag), outcomes, deadline), deadline)


def _certificate(problem: Problem, deadline: Deadline) -> SupportCertificate:
    found = decide(problem, deadline)
    if not isinstance(found, Conflict):
        return {"model": found.to_json(range(len(problem.outcomes)))}
    rows, models = found.minimise(deadline)
    if models is None:
        return {"conflict": problem.table(rows), "minimal": False}
    without = [model.to_json(set(rows) - {row}) for row, model in zip(rows, models, strict=True)]
    return {"conflict": problem.table(rows), "minimal": True, "without": without}
