"""A test for columns of both kinds: is there a covariance left after regression?

x and y, with an indicator for each category, are regressed on the given columns. If they
are independent given those, the products of their residuals have mean zero whatever their
distribution, which a chi-square statistic tests. This is the generalised covariance
measure of Shah and Peters. The regression has a mean for each combination of the given
categories and a spline for each given number, so that a category may depend on a number
through a curve. Cutting numbers into bins instead would leave dependence within each bin.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from gdag.deadline import NEVER, Deadline
from gdag.reasoner.data.statistics.gaussian import DETERMINED
from gdag.reasoner.data.statistics.sample import (
    ROWS_PER_DEGREE,
    Floats,
    Outcomes,
    Queries,
    Sample,
)
from gdag.reasoner.data.statistics.tails import chi_square_outcomes

_MAX_KNOTS = 8
_MAX_SLOPES = 12
_RIDGE = 1e-11
_MAX_DEGREES = 400
_ROWS = 20_000


def residual_tests(sample: Sample, queries: Queries, deadline: Deadline = NEVER) -> Outcomes:
    """Test columns of any kinds."""
    found = np.zeros((3, len(queries)))
    # The matrices are small. On a busy machine, threads would only wait for each other.
    with _libraries().limit(limits=1, user_api="blas"):
        for number, query in enumerate(queries.tolist()):
            deadline.check()
            found[:, number] = _test(sample, query)
    return chi_square_outcomes(*found)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def _test(sample: Sample, query: list[int]) -> tuple[float, float, float]:
    """Return the statistic, its degrees of freedom, and the rows that the regression leaves."""
    design = _Design(sample, query)
    size, (of_x, of_y) = len(design.stratum), design.widths
    if size - design.strata < ROWS_PER_DEGREE * of_x * of_y or of_x * of_y > _MAX_DEGREES:
        return 0, of_x * of_y, 0
    gram, means = design.moments()
    # A trace of ridge keeps the system solvable when terms repeat each other.
    k, terms = of_x + of_y, len(gram) - of_x - of_y
    slopes = np.linalg.solve(gram[k:, k:] + _RIDGE * np.eye(terms), gram[k:, :k])
    residuals = np.hstack([np.eye(k), -slopes.T])
    a, b = _whitened(residuals[:of_x], gram), _whitened(residuals[of_x:], gram)
    if not len(a) or not len(b):
        return 0, 0, size
    sums, squares = np.zeros(len(a) * len(b)), np.zeros((len(a) * len(b),) * 2)
    for stratum, block in design.blocks():
        left, right = (part @ block - (part @ means).take(stratum, 1) for part in (a, b))
        products = (left[:, None] * right).reshape(len(sums), -1)
        sums += products.sum(1)
        squares += products @ products.T
    variances, directions = np.linalg.eigh(squares)
    live = variances > DETERMINED * size
    statistic = ((sums @ directions[:, live]) ** 2 / variances[live]).sum()
    spare = max(size - design.strata - terms, 0)
    return statistic * spare / size, int(live.sum()), spare


def _whitened(residuals: Floats, gram: Floats) -> Floats:
    """Return uncorrelated combinations of unit variance, less those that have none."""
    variances, directions = np.linalg.eigh(residuals @ gram @ residuals.T)
    live = variances > DETERMINED
    return np.asarray((directions[:, live] / np.sqrt(variances[live])).T @ residuals)


class _Design:
    """The features of x and y and the regression's terms, built a block of rows at a time."""

    def __init__(self, sample: Sample, query: list[int]) -> None:
        rows = sample.complete(query)
        columns = [sample.columns[v] for v in query]
        categories = [v for v in query[2:] if sample.columns[v].levels]
        self.stratum, self.strata = sample.strata(categories, rows)
        self.widths = [max(column.levels - 1, 1) for column in columns[:2]]
        self._ends = [((c.values if c.levels else c.standard)[rows], c.levels) for c in columns[:2]]
        size = len(self.stratum)
        count = min(_MAX_KNOTS, int(size**0.25))
        marks = 100 * np.arange(1, count + 1) // (count + 1)
        self._splines = [(c.standard[rows], c.centiles[marks]) for c in columns[2:] if not c.levels]
        self._sloped = self.strata <= min(_MAX_SLOPES, size // 50)
        self._first: Floats | None = None

    def blocks(self) -> Iterator[tuple[NDArray[np.intp], Floats]]:
        """Yield each block's strata and values."""
        if self._first is None:
            self._first = self._block(slice(_ROWS))
        for start in range(0, len(self.stratum), _ROWS):
            part = slice(start, start + _ROWS)
            yield self.stratum[part], self._block(part) if start else self._first

    def _block(self, part: slice) -> Floats:
        found = [
            values[part] == np.arange(1, levels)[:, None] if levels else values[None, part]
            for values, levels in self._ends
        ]
        later = self.stratum[part] == np.arange(1, self.strata * self._sloped)[:, None]
        for values, knots in self._splines:
            # A broken line, with a slope for each stratum if there are few.
            line = values[None, part]
            found += [line, np.maximum(line, knots[:, None]), line * later]
        return np.concatenate(found, dtype=float)

    def moments(self) -> tuple[Floats, Floats]:
        """Return the covariances within strata, and each stratum's means."""
        squares = sums = np.zeros(())
        for stratum, block in self.blocks():
            squares = squares + block @ block.T
            if self._sloped:
                sums = sums + block @ np.eye(self.strata).take(stratum, 0)
            else:
                sums = sums + np.array([np.bincount(stratum, row, self.strata) for row in block])
        means = sums / np.bincount(self.stratum)
        return (squares - means @ sums.T) / len(self.stratum), means
