"""Confirm an answer of `check`."""

from collections.abc import Mapping
from math import isclose
from typing import Any

from gdag.deadline import Deadline
from gdag.plugins import module_named
from gdag.reasoner.checker import dependence
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.observations import LEVEL, Observations
from gdag.reasoner.checker.reading import Invalid, field, items, require
from gdag.reasoner.checker.violations import FIGURES, require_comparison

MAX_OBSERVED = 14


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    require(graph.n_observed <= MAX_OBSERVED, f"there are over {MAX_OBSERVED} observed nodes")
    data = Observations(graph, field(answer, "distribution", dict))
    in_i, in_c = answer.get("in_I", 0), answer.get("in_C", 0)
    require({type(in_i), type(in_c)} <= {bool, type(None)}, "in_I and in_C are true, false or null")
    failed = items(answer, "failed", dict)
    require(bool(failed) == (in_i is False), "in_I is false exactly if some independence failed")
    claims = []
    if in_i is not None or answer.get("independence_p") is not None:
        _require_membership(data, answer)
    if in_i is not None:
        claims.append("is in I" if in_i else "is not in I")
    if failed or in_c is None:
        require(in_c is (False if failed else None), "what is not in I is not in C")
        require(answer.get("certificate") is None, "the certificate belongs to no claim")
    else:
        require(in_i or not in_c, "what is in C is in I")
        _require_certificate(data, field(answer, "certificate", dict), in_c)
        claims.append("is in C" if in_c else "is not in C")
    if any(answer.get(key) is not None for key in FIGURES):
        require_comparison(data, answer)
        claims.append(f"gives {answer['lhs']:g} and {answer['rhs']:g} in {answer['inequality']}")
    require(claims, "the answer is unknown, so there is nothing to confirm")
    level = f", at the level {LEVEL}" if data.sample and in_c is False else ""
    return f"the distribution {' and '.join(claims)}{level}"


def _require_membership(data: Observations, answer: Mapping[str, Any]) -> None:
    graph, family = data.graph, dependence.separations(data.graph)
    if answer["in_I"]:
        require(not data.sample or not family, "no sample shows that an independence holds")
        require(all(dependence.holds(data, s) for s in family), "the distribution is not in I")
    tests = dependence.cell_tests(data, family)
    if answer.get("independence_p") is not None:
        least = min((dependence.chance(data, s, tests) for s in family), default=1.0)
        agrees = isclose(field(answer, "independence_p", float), least, rel_tol=1e-3)
        require(data.sample and agrees, f'"independence_p" should be {least}')
    for claim in answer["failed"]:
        x, y, given = (graph.nodes(claim.get(key)) for key in ("x", "y", "given"))
        separation = min(x, y), max(x, y), given
        require(separation in family, "a failed independence is not one of the graph's")
        p = dependence.chance(data, separation, tests)
        require(p <= LEVEL, f"the table does not show that {graph.show(x | y)} are dependent")
        if data.sample:
            require(p * 0.999 <= field(claim, "p", float) <= LEVEL, f"a p-value should be {p}")
        else:
            require(claim.get("p") is None, "only a sample has p-values")


def _require_certificate(data: Observations, certificate: Mapping[str, Any], in_c: bool) -> None:
    kind = module_named("gdag.reasoner.checker.tables", field(certificate, "kind", str))
    if kind is None or kind.IN_C is not in_c:
        raise Invalid("the kind does not fit")
    kind.check(data, certificate)
