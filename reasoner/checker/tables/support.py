"""No classical model has the table's outcomes."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.reading import require
from gdag.reasoner.checker.supports import require_infeasible

IN_C = False


def check(data: Observations, certificate: Mapping[str, Any]) -> None:
    require(data.shows_support(), "the table is too coarse to argue from its missing rows")
    require_infeasible(data.graph, data.support, certificate.get("refutation"))
