"""The answers of `support`: a model, or a conflict with the models that show it minimal."""

from collections.abc import Mapping
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.reading import field, require
from gdag.reasoner.checker.responses import support_of
from gdag.reasoner.checker.supports import require_infeasible
from gdag.reasoner.checker.witness import read_outcomes


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    """Return the claim that the certificate proves."""
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    require(answer.get("feasible") is not None, 'an answer of "unknown" has nothing to verify')
    outcomes = read_outcomes(graph, field(answer, "support", dict))
    certificate = field(answer, "certificate", dict)
    if field(answer, "feasible", bool):
        given = support_of(graph, field(certificate, "model", dict), outcomes)
        require(len(given) == len(outcomes), "the model never gives some outcome of the support")
        return "a classical model has exactly these outcomes"
    conflict = field(certificate, "conflict", dict)
    require_infeasible(graph, outcomes, conflict)
    claim = "no classical model has exactly these outcomes"
    if not field(certificate, "minimal", bool):
        return claim
    rows, models = read_outcomes(graph, conflict), field(certificate, "without", list)
    require(len(models) == len(rows), "a minimal conflict needs one model for each of its rows")
    for row, model in zip(rows, models, strict=True):
        gives_rest = set(rows) - {row} <= support_of(graph, model, outcomes)
        require(gives_rest, "a model that should show the conflict minimal misses one of its rows")
    return f"{claim}, and the conflict is minimal"
