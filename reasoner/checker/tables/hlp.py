"""C = I in this graph, so a table in I is classical."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.kinds import hlp
from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.reading import field

IN_C = True


def check(data: Observations, certificate: Mapping[str, Any]) -> None:
    hlp.check(data.graph, field(certificate, "hlp", dict))
