"""Check what `classify` answered."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from gdag.deadline import Deadline
from gdag.plugins import module_named
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.reading import Invalid, field, require


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    verdict = field(answer, "verdict", str)
    require(answer.get("certificate") is not None, f"this {verdict} verdict has no certificate")
    certificate = field(answer, "certificate", dict)
    criterion = field(answer, "criterion", str)
    require(certificate.get("criterion") == criterion, "the certificate is another criterion's")
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    require_verdict(graph, certificate, verdict)
    inner = certificate["certificate"] if certificate["kind"] == "part" else certificate
    return f"the graph is {verdict}, by a certificate of kind {inner['kind']}"


def require_verdict(graph: CausalGraph, certificate: Mapping[str, Any], verdict: str) -> None:
    """Check that a certificate of any kind proves this verdict."""
    checker_of(certificate, verdict).check(graph, certificate)


def checker_of(certificate: Mapping[str, Any], verdict: str) -> ModuleType:
    """Return the module of a certificate's kind, which must be one that proves this verdict."""
    kind = field(certificate, "kind", str)
    checker = module_named("gdag.reasoner.checker.kinds", kind)
    if checker is None:
        raise Invalid(f"there is no kind of certificate called {kind!r}")
    require(verdict == checker.PROVES, f"a certificate of kind {kind} cannot prove {verdict!r}")
    return checker
