"""Decide whether a causal structure is interesting.

C is the set of observed distributions that classical models on the graph produce, and I the
set that obeys its observed d-separations. The graph is interesting when C differs from I.

>>> from gdag import load
>>> result = classify(load("triangle"))
>>> result.verdict, result.criterion, result.witness["rows"]
('interesting', 'perfect-correlation', [[0, 0, 0], [1, 1, 1]])
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from gdag.asp.criterion import Criterion, criteria, criterion_named
from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.dsl.diagram import Diagram
from gdag.files import StrPath
from gdag.reasoner.classification.result import Attempt, Classification, RuleVerdict, Verdict
from gdag.reasoner.classification.search import CriteriaSearch
from gdag.reasoner.classification.supplied import try_supplied
from gdag.reasoner.criteria.apply import within_limits
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.queries import as_names


def classify(
    graph: GraphLike,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    only: Iterable[str] | None = None,
    every: bool = False,
    against: GraphLike | None = None,
    rules: StrPath | Iterable[StrPath] | None = None,
) -> Classification:
    """Return "interesting" or "uninteresting" with a checked certificate, or "unknown".

    `only` names the criteria to try. With `every`, all of them run, not just those before the
    first that fires. `against` is a graph K to try first in the skeleton method. `rules`
    are files with criteria of your own, which are tried first. What one of them says without a
    certificate is a claim: it stands, with `verified` false, only if nothing is proved.
    """
    graph = as_graph(graph)
    against = None if against is None else as_graph(against)
    deadline = Deadline(timeout)
    dag = within_limits(graph, "classify")
    paths = [rules] if isinstance(rules, str | os.PathLike) else list(rules or ())
    if not paths:
        return _built_in(graph, _chosen(only), deadline, every, against)
    from gdag.reasoner.classification.own_criteria import apply_own
    from gdag.reasoner.user_rules.load import load_criterion

    own = [load_criterion(path, deadline) for path in paths]
    chosen = _chosen(only, [criterion.name for criterion in own])
    attempts, said = zip(*apply_own(own, dag, deadline), strict=True)
    claims = [claim for claim in said if claim]
    if any(claim.certificate for claim in claims) and not every:
        chosen, against = [], None
    return _weighed(_built_in(graph, chosen, deadline, every, against), attempts, claims)


def _built_in(
    graph: Diagram,
    chosen: Sequence[Criterion],
    deadline: Deadline,
    every: bool,
    against: Diagram | None,
) -> Classification:
    search = CriteriaSearch(graph.dag, chosen, deadline)
    notes = [] if against is None else [try_supplied(search, against)]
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


def _weighed(
    result: Classification, attempts: Sequence[Attempt], claims: Sequence[RuleVerdict]
) -> Classification:
    """Add what users' criteria said. A claim never displaces a verified verdict."""
    unverified = tuple(claim for claim in claims if not claim.certificate)
    proof = next((claim for claim in claims if claim.certificate), None)
    result = replace(result, tried=(*attempts, *result.tried), claims=unverified)
    uncontested = not result.verified and len({claim.verdict for claim in unverified}) == 1
    if (best := proof or (unverified[0] if uncontested else None)) is None:
        return result
    return replace(
        result,
        verdict=cast(Verdict, best.verdict),
        criterion=best.criterion,
        source=best.source,
        certificate=best.certificate,
        file=best.file,
    )


def _chosen(only: Iterable[str] | None, own: Sequence[str] = ()) -> list[Criterion]:
    if only is None:
        return list(criteria())
    named = [criterion_named(name) for name in as_names(only) if name not in own]
    return [criterion for criterion in criteria() if criterion in named]
