"""Decide whether a causal structure is interesting.

C is the set of observed distributions that classical models on the graph produce, and I the
set that obeys its observed d-separations. The graph is interesting when C differs from I.

>>> from gdag import load
>>> result = classify(load("triangle"))
>>> result.verdict, result.criterion, result.witness["rows"]
('interesting', 'perfect-correlation', [[0, 0, 0], [1, 1, 1]])
"""

from collections.abc import Iterable
from typing import cast

from gdag.asp.criterion import Criterion, criteria, criterion_named
from gdag.asp.sandbox import Sandbox
from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.errors import LimitError
from gdag.reasoner.classification.search import Search
from gdag.reasoner.classification.supplied import try_supplied
from gdag.reasoner.classification.verdict import Classification, Verdict
from gdag.reasoner.structure.queries import as_names

MAX_OBSERVED = 2_000
MAX_NODES = 20_000


def classify(
    graph: Diagram,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    only: Iterable[str] | None = None,
    every: bool = False,
    against: Diagram | None = None,
) -> Classification:
    """Return "interesting" or "uninteresting" with a checked certificate, or "unknown".

    `only` names the criteria to try. With `every`, all of them run, not just those before the
    first that fires. `against` is a graph K to try first in the skeleton method.
    """
    deadline = Deadline(timeout)
    notes = []
    with Sandbox() as sandbox:
        search = Search(_structure(graph), _chosen(only), deadline, sandbox)
        if against is not None:
            notes.append(try_supplied(search, against))
        if every:
            search.exhaustively()
        elif not search.proofs:
            search.until_decided()
    tried = (*notes, *search.tried)
    if (proof := search.best) is None:
        return Classification(graph, "unknown", tried=tried)
    criterion, certificate = proof
    verdict = cast(Verdict, criterion.proves)
    return Classification(
        graph, verdict, criterion.name, criterion.source, certificate, tried, every
    )


def _structure(graph: Diagram) -> GDAG:
    dag = graph.dag
    dag.refuse_selection("classify")
    if dag.n_observed > MAX_OBSERVED or len(dag.names) > MAX_NODES:
        raise LimitError(
            f"classify takes up to {MAX_OBSERVED:,} observed nodes and {MAX_NODES:,} in all, "
            f"and this graph has {dag.n_observed:,} and {len(dag.names):,}",
            graph.place(),
        )
    return dag


def _chosen(only: Iterable[str] | None) -> list[Criterion]:
    if only is None:
        return list(criteria())
    named = [criterion_named(name) for name in as_names(only)]
    return [criterion for criterion in criteria() if criterion in named]
