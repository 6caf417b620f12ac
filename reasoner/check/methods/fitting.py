"""Search for a model of each district with several sources."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from gdag.errors import TooLarge
from gdag.reasoner.check.method import Finding, Method, Task, gave_up
from gdag.reasoner.check.model import whole_model

if TYPE_CHECKING:
    from numpy.random import Generator

    from gdag.reasoner.linear.districts import District

# For each turn: the values that a source may have, with the batches of random starts for them.
_TURNS = (
    {1: 1, 2: 1, 3: 1, 4: 2, 6: 2, 8: 1},
    {2: 2, 3: 6, 4: 8, 6: 8, 8: 6, 12: 2},
    {3: 20, 4: 30, 6: 30, 8: 30, 12: 15, 16: 5},
)
_CORRECTIONS = 4


def search(task: Task) -> Iterator[Finding | None]:
    """Fit ever larger models. A sample that a model fits well is safe from the other methods."""
    from numpy.random import default_rng

    rng = default_rng(0)
    for turn in _TURNS if True in task.possible else _TURNS[:1]:
        for district in task.districts.unsettled():
            for size, batches in turn.items():
                task.report(f"a model whose hidden causes have {size} values")
                try:
                    district.settled = _fit(district, size, batches, rng)
                except TooLarge as stop:
                    yield gave_up(stop)
                    break
                if district.settled:
                    yield from whole_model(task)
                    break
        yield None


def _fit(district: "District", size: int, batches: int, rng: "Generator") -> bool:
    from gdag.reasoner.linear.correction import Corrector
    from gdag.reasoner.linear.fitting import Fit

    factor, kind, allowance = district.factor, district.table.kind, None
    if kind == "rounded":
        allowance = district.responses.allowance * 0.8
    elif kind == "sample":
        allowance = (factor.box.high - factor.box.low)[factor.known] / 4
    fit, corrector = Fit(factor, size, allowance), Corrector(district.marginal, district.nodes)
    for _ in range(batches):
        for x in islice(fit.descend(fit.starts(rng)), _CORRECTIONS):
            if kind == "rounded":
                district.model = corrector.rounded(fit.fitted(x), 10**12)
            elif kind == "exact":
                district.model = corrector.exact(fit.fitted(x))
            if district.model or kind == "sample":
                return True
    return False


METHOD = Method("fitting", (True, False), search)
