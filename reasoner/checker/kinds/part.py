"""Check that a part of the graph is interesting, which makes the whole graph so."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.questions.classify import require_verdict
from gdag.reasoner.checker.reading import field, require
from gdag.reasoner.checker.witness import read_witness, varying

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    kept = graph.nodes(certificate.get("nodes"))
    inner = field(certificate, "certificate", dict)
    require(inner.get("kind") != "part", "a part must not hold another part")
    part = graph.part(kept)
    require_verdict(part, inner, PROVES)
    if "witness" in certificate:
        lifted = read_witness(graph, field(certificate, "witness", dict))
        seen = {tuple(outcome[v] for v in bits(kept)): p for outcome, p in lifted.items()}
        same = seen == read_witness(part, field(inner, "witness", dict))
        require(same and not varying(lifted) & ~kept, "the witness is not that of the part")
