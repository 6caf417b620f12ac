"""A test for columns of both kinds: is there a covariance left after regression?

x and y, with an indicator for each category, are regressed on the given columns. If they
are independent given those, the products of their residuals have mean zero whatever their
distribution, which a chi-square statistic tests. This is the generalised covariance
measure of Shah and Peters. The regression has a mean for each combination of the given
categories and a spline for each given number, so that a category may depend on a number
through a curve. Cutting numbers into bins instead would leave dependence within each bin.
"""

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import NEVER, Deadline
from gdag.reasoner.statistics.gaussian import DETERMINED
from gdag.reasoner.statistics.sample import (
    ROWS_PER_DEGREE,
    Column,
    Floats,
    Outcomes,
    Queries,
    Sample,
)
from gdag.reasoner.statistics.tails import chi_square_outcomes

_MAX_KNOTS = 8
_MAX_SLOPES = 24
_MAX_DEGREES = 400
_CHUNK = 2**21


def residual_tests(sample: Sample, queries: Queries, deadline: Deadline = NEVER) -> Outcomes:
    """Test columns of any kinds."""
    found = np.zeros((3, len(queries)))
    for number, query in enumerate(queries.tolist()):
        deadline.check()
        found[:, number] = _test(sample, query)
    return chi_square_outcomes(*found)


def _test(sample: Sample, query: list[int]) -> tuple[float, float, float]:
    rows = sample.complete(query)
    x, y, *given = (sample.columns[v] for v in query)
    stratum, strata = sample.strata([v for v in query[2:] if sample.columns[v].levels], rows)
    size, degrees = len(stratum), max(x.levels - 1, 1) * max(y.levels - 1, 1)
    if size - strata < ROWS_PER_DEGREE * degrees or degrees > _MAX_DEGREES:
        return 0, degrees, 0
    of_x, of_y = _features(x, rows), _features(y, rows)
    terms = [
        term
        for column in given
        if not column.levels
        for term in _spline(_standard(column.values[rows]), stratum, strata)
    ]
    data = np.array([*of_x, *of_y, *terms], dtype=float).reshape(-1, size)
    members = np.bincount(stratum)
    for row in data:
        row -= (np.bincount(stratum, row) / members)[stratum] if strata > 1 else row.mean()
    left, basis = np.split(data, [len(of_x) + len(of_y)])
    if terms:
        left -= np.linalg.lstsq(basis @ basis.T, basis @ left.T, rcond=1e-12)[0].T @ basis
    a, b = (_whitened(part) for part in np.split(left, [len(of_x)]))
    if not len(a) or not len(b):
        return 0, 0, size
    moments = np.zeros((len(a) * len(b),) * 2)
    step = _CHUNK // len(moments)
    for start in range(0, size, step):
        products = a[:, None, start : start + step] * b[:, start : start + step]
        products = products.reshape(len(moments), -1)
        moments += products @ products.T
    variances, directions = np.linalg.eigh(moments)
    live = variances > DETERMINED * size
    sums = (a @ b.T).ravel() @ directions[:, live]
    spare = size - strata - len(terms)
    return (sums**2 / variances[live]).sum() * max(spare, 0) / size, live.sum(), spare


def _features(column: Column, rows: NDArray[np.intp] | slice) -> list[Floats]:
    values = column.values[rows]
    if column.levels:
        return [values == level for level in range(1, column.levels)]
    return [_standard(values)]


def _standard(values: Floats) -> Floats:
    scaled = (values - values.mean()) / (np.ptp(values) or np.inf)
    return np.asarray(scaled / (scaled.std() or 1))


def _spline(values: Floats, stratum: NDArray[np.intp], strata: int) -> list[Floats]:
    """Return a broken line's terms, and a slope for each stratum if there are few."""
    count = min(_MAX_KNOTS, int(len(values) ** 0.25))
    knots = np.quantile(values, np.arange(1, count + 1) / (count + 1))
    slopes = range(1, strata) if strata <= min(_MAX_SLOPES, len(values) // 50) else ()
    bends = [np.maximum(values - knot, 0) for knot in knots]
    return [values, *bends, *(values * (stratum == s) for s in slopes)]


def _whitened(residuals: Floats) -> Floats:
    """Return uncorrelated combinations of unit variance, less those that have none."""
    variances, directions = np.linalg.eigh(residuals @ residuals.T / residuals.shape[1])
    live = variances > DETERMINED
    return np.asarray((directions[:, live] / np.sqrt(variances[live])).T @ residuals)
