"""Check what `gap` answered."""

from collections.abc import Mapping
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.gaps.certificate import require_gap
from gdag.reasoner.checker.questions.classify import require_verdict
from gdag.reasoner.checker.reading import field, require
from gdag.reasoner.checker.witness import read_witness, varying


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    require(answer.get("gap") is not None, "an unknown answer has no certificate")
    certificate, criterion = field(answer, "certificate", dict), field(answer, "criterion", str)
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    if not field(answer, "gap", bool):
        require(certificate.get("criterion") == criterion, "the certificate is another criterion's")
        require(answer.get("distribution") is None, "a graph without a gap has no distribution")
        # The quantum distributions lie between C and I.
        require_verdict(graph, certificate, "uninteresting")
        return "the graph is uninteresting, so it has no quantum-classical gap"
    require(certificate.get("theorem") == criterion, "the certificate is another rule's")
    kept, table = require_gap(graph, certificate)
    if answer.get("distribution") is not None:
        stated = read_witness(graph, field(answer, "distribution", dict))
        seen = {tuple(row[v] for v in bits(kept)): p for row, p in stated.items()}
        require(seen == table and not varying(stated) & ~kept, "the distribution is another one")
    return f"the graph has a quantum-classical gap, by the {criterion} rule"
