"""Confirm an answer of `check`."""

from collections.abc import Mapping
from fractions import Fraction
from math import isclose
from typing import Any

from gdag.deadline import Deadline
from gdag.plugins import module_named
from gdag.reasoner.checker import dependence
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.observations import LEVEL, TESTS, Observations
from gdag.reasoner.checker.reading import Invalid, field, items, require
from gdag.reasoner.checker.violations import FIGURES, require_comparison

MAX_OBSERVED = 14

_FIRST_KINDS = (None, "inequality", "support")


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    require(graph.n_observed <= MAX_OBSERVED, f"there are over {MAX_OBSERVED} observed nodes")
    data = Observations(graph, field(answer, "distribution", dict))
    try:
        return _claim(data, answer)
    except Invalid:
        if not data.margin or not _from_first_release(answer):
            raise
    data.complete = True
    return f"provided that the table lacks no value of any node, {_claim(data, answer)}"


def _from_first_release(answer: Mapping[str, Any]) -> bool:
    """Return whether release 0.1.0 wrote this, which took it that a table lacks no value.

    Every later answer has the key "unit", so none is confirmed on that assumption.
    """
    certificate = answer.get("certificate")
    kind = certificate.get("kind") if isinstance(certificate, Mapping) else None
    return kind in _FIRST_KINDS and not answer.keys() & {"unit", "doubtful"}


def _claim(data: Observations, answer: Mapping[str, Any]) -> str:
    in_i, in_c = answer.get("in_I", 0), answer.get("in_C", 0)
    require({type(in_i), type(in_c)} <= {bool, type(None)}, "in_I and in_C are true, false or null")
    failed = items(answer, "failed", dict)
    require(bool(failed) == (in_i is False), "in_I is false exactly if some independence failed")
    certificate, claims = answer.get("certificate"), []
    if failed or in_c is None:
        require(in_c is (False if failed else None), "what is not in I is not in C")
        require(certificate is None, "the certificate belongs to no claim")
    else:
        require(in_i or not in_c, "what is in C is in I")
        certificate = field(answer, "certificate", dict)
        _require_certificate(data, certificate, in_c)
    # A model has the graph's independences by itself.
    modelled = certificate is not None and certificate["kind"] == "model"
    if (in_i is not None and not modelled) or answer.get("independence_p") is not None:
        _require_membership(data, answer)
    if in_i is not None:
        claims.append("is in I" if in_i else "is not in I")
    if in_c is not None and not failed:
        claims.append("is in C" if in_c else "is not in C")
    if answer.get("frequencies_classical") is not None:
        certificate = _require_frequencies(data, answer) or certificate
        has = "have a" if answer["frequencies_classical"] else "have no"
        claims.append(f"was sampled with frequencies that {has} classical model")
    else:
        require(answer.get("frequencies_certificate") is None, "a certificate has no claim")
    model = certificate["model"] if certificate and certificate["kind"] == "model" else None
    require(answer.get("model") == model, "the model is not the certificate's")
    claims += _require_figures(data, answer)
    require(claims, "the answer is unknown, so there is nothing to confirm")
    remark = ""
    if data.sample and in_c is False:
        remark = f", at the level {TESTS * LEVEL:g} (up to {TESTS} tests, each at {LEVEL})"
    elif modelled and data.margin:
        remark = ", to within its rounding"
    return f"the distribution {' and '.join(claims)}{remark}"


def _require_figures(data: Observations, answer: Mapping[str, Any]) -> list[str]:
    """Check the inequality that an answer shows, and any that it calls doubtful."""
    doubtful = answer.get("doubtful")
    if doubtful is not None:
        from gdag.reasoner.checker.tables.probabilities import require_figures

        require_figures(data, field(answer, "doubtful", dict))
    if all(answer.get(key) is None for key in FIGURES):
        return []
    if answer.get("unit", "bits") == "bits":
        require_comparison(data, answer)
        return [f"gives {answer['lhs']:g} and {answer['rhs']:g} in {answer['inequality']}"]
    proof = doubtful or answer.get("certificate") or {}
    require(doubtful or proof.get("kind") == "probabilities", "the inequality has no certificate")
    same = all(repr(answer.get(key)) == repr(proof.get(key)) for key in FIGURES)
    require(same and answer["unit"] == "probability", "the inequality is not the certificate's")
    return [f"gives {answer['lhs']:g} against {answer['rhs']:g} in a classical inequality"]


def _require_frequencies(data: Observations, answer: Mapping[str, Any]) -> Any:
    """Check the claim about a sample's frequencies, and return its certificate, if it needs one."""
    require(data.sample, "only a sample has frequencies")
    classical, sample = field(answer, "frequencies_classical", bool), answer["distribution"]
    chances = [str(Fraction(count, data.total)) for count in sample["count"]]
    exact = Observations(
        data.graph, {"nodes": sample["nodes"], "rows": sample["rows"], "p": chances}
    )
    certificate = answer.get("frequencies_certificate")
    if certificate is None and answer["in_C"] is False:
        # Each test of a sample refutes a set of distributions that holds its frequencies.
        require(not classical, "the frequencies of a refuted sample have no model")
        return None
    if certificate is not None:
        _require_certificate(exact, field(answer, "frequencies_certificate", dict), classical)
    if certificate is None or (classical and certificate["kind"] != "model"):
        obeyed = all(dependence.holds(exact, s) for s in dependence.separations(data.graph))
        require(obeyed == classical and (certificate or not obeyed), "the frequencies lack a proof")
    return certificate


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
