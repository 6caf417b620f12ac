"""A distribution in I whose support no classical model has (Fraser 2020)."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.reading import field
from gdag.reasoner.checker.supports import require_infeasible
from gdag.reasoner.checker.witness import read_witness, require_in_i

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check that the witness is in I, and that its conflicting outcomes cannot all occur."""
    witness = read_witness(graph, field(certificate, "witness", dict))
    require_in_i(graph, witness)
    require_infeasible(graph, witness.keys(), field(certificate, "conflict", dict))
