"""The table violates an entropic inequality that is proved for the graph."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.entropies import require_proofs
from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.reading import field, require
from gdag.reasoner.checker.violations import require_comparison

IN_C = False


def check(data: Observations, certificate: Mapping[str, Any]) -> None:
    statement, violated = require_comparison(data, certificate)
    require(violated, "the inequality is not violated")
    require_proofs(data.graph, statement, field(certificate, "proofs", list))
