"""A test for numbers, alone or with categories: is there a covariance left after regression?

x and y, with an indicator for each category, are regressed on the given columns. If they are
independent given those, the products of their residuals have mean zero whatever their
distribution. This is the generalised covariance measure of Shah and Peters.

The products are weighed against the residuals' own variances, as in a partial correlation. If the
residuals' size varies with the given columns, they must also stand out from their own spread.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from math import atanh, log, nan, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.algebra import sums, surprise, whitening
from gdag.reasoner.data.statistics.gaussian import DETERMINED
from gdag.reasoner.data.statistics.regression import Regression
from gdag.reasoner.data.statistics.sample import (
    ROWS_PER_DEGREE,
    Column,
    Floats,
    Outcomes,
    Queries,
    Sample,
)
from gdag.reasoner.data.statistics.tails import chi_square_tail, heavy_tail
from gdag.reasoner.data.statistics.terms import line, together

_MAX_DEGREES = 400
_TERMS, _SEARCH_TERMS = 400, 140
_CELLS = 2**21


def residual_tests(sample: Sample, queries: Queries, search: bool, deadline: Deadline) -> Outcomes:
    """Test columns of any kinds. A `search` needs more rows for each degree of freedom."""
    found = np.zeros((4, len(queries)))
    for number, query in enumerate(queries.tolist()):
        deadline.check()
        rows, columns = sample.complete(query), [sample.columns[v] for v in query]
        if not isinstance(rows, slice):
            columns = [column.part(rows) for column in columns]
        found[:, number] = _test(columns[:2], columns[2:], search, deadline)
    return Outcomes(*found)


def one_thread() -> AbstractContextManager[Any]:
    """The matrices are small. On a busy machine, threads would only wait for each other."""
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1":
        return nullcontext()
    return _libraries().limit(limits=1, user_api="blas")  # type: ignore[no-any-return]


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _test(
    ends: Sequence[Column], given: Sequence[Column], search: bool, deadline: Deadline
) -> tuple[float, float, float, float]:
    """Return the statistic, its degrees of freedom, the rows that are left, and the p-value."""
    size = len(ends[0].values)
    of_x, of_y = (max(column.levels - 1, 1) for column in ends)
    needed = max(ROWS_PER_DEGREE, of_x * of_y * (ROWS_PER_DEGREE if search else 2))
    if size <= needed or of_x * of_y > _MAX_DEGREES:
        return 0, of_x * of_y, 0, nan
    model = Regression(ends, given, _SEARCH_TERMS if search else _TERMS, deadline)
    if size - model.strata < needed:
        return 0, of_x * of_y, 0, nan
    fit = _Fit(model)
    a, b = (
        whitening(r @ fit.gram @ r.T, DETERMINED * size) @ r
        for r in np.split(fit.residuals, [of_x])
    )
    df = len(a) * len(b)
    if fit.spare < max(ROWS_PER_DEGREE, needed // 2):
        return 0, of_x * of_y, 0, nan
    if not df:
        return 0, 0, size, nan
    correlations = (a @ fit.gram @ b.T).ravel()
    statistic = fit.spare * float(correlations @ correlations)
    if df == 1:
        statistic = (fit.spare - 2) * atanh(min(abs(correlations[0]), 1 - 1e-15)) ** 2
    left = [whitening(r @ r.T, DETERMINED * r.shape[1]) @ r for r in model.residuals]
    p = heavy_tail(statistic, df, _kurtosis(left[0]) * _kurtosis(left[1]) / size)
    if given and _varies(left, given, model):
        weights = whitening(fit.spread(a, b), DETERMINED / size)
        robust = float(((weights @ correlations) ** 2).sum()) * fit.spare / size
        if (
            len(weights)
            and (other := chi_square_tail(*np.array([[robust], [len(weights)]]))[0]) > p
        ):
            return robust, len(weights), fit.spare, other
    return statistic, df, fit.spare, p


def _kurtosis(white: Floats) -> float:
    """Return Mardia's excess kurtosis of orthonormal lines, or 0 if they have light tails."""
    lengths = (white * white).sum(0)
    return max(float(lengths @ lengths) * len(lengths) - len(white) * (len(white) + 2), 0)


def _varies(left: list[Floats], given: Sequence[Column], model: Regression) -> bool:
    """Return whether there is any sign that the residuals' size depends on the given columns."""
    if not all(map(len, left)):
        return True
    x, y = left
    sizes = [_standard(np.sqrt((r * r).sum(0))) for r in (x, y, y - y @ x.T @ x)]
    size, count = _standard(sizes[0] + sizes[1]), x.shape[1]
    # A common cause of both sizes shows in their correlation, whatever its shape.
    if sizes[0] @ sizes[2] * sqrt(count) > 2.5:
        return True
    numbers = [column.standard[model.rows] for column in given if not column.levels]
    numbers += [index.line(model.rows)[0] for index in model.indices]
    shapes = [shape for z in numbers for shape in (np.tanh(z), np.minimum(np.abs(z), 3))]
    parts = [(float(_standard(shape) @ size) ** 2, 1) for shape in shapes]
    groups = [c.values for z in given if (c := z if z.levels else z.codes)]
    for group in [*groups, model.stratum] if model.strata > 1 else groups:
        codes = group[model.rows]
        counts = np.bincount(codes)
        between = (np.bincount(codes, size) ** 2 / np.maximum(counts, 1)).sum()
        parts.append((float(between), int(np.count_nonzero(counts)) - 1))
    parts.append((sum(share for share, _ in parts[: len(shapes)]), len(shapes)))
    needed = 2 + log(len(parts)) / 3
    return any(
        surprise(s, df, 1 - s, count - 1 - df) > needed for s, df in parts if 0 < df < count - 1
    )


def _standard(values: Floats) -> Floats:
    centred = values - values.mean()
    return np.asarray(centred / max(sqrt(centred @ centred), 1e-12))


class _Fit:
    """The regression on all rows, a block of them at a time.

    `gram` holds the sums of products within strata, of x and y and then the terms. Each line of
    `residuals` combines those into one residual.
    """

    def __init__(self, model: Regression) -> None:
        self._model, self._term = model, together([*map(line, model.ends), *model.terms])
        width = len(self._term(slice(1)))
        step = max(_CELLS // width, 1)
        self._parts = [slice(start, start + step) for start in range(0, model.size, step)]
        self._first = self._term(self._parts[0])
        squares, totals = np.zeros((width, width)), np.zeros((width, model.strata))
        for stratum, block in self._blocks():
            squares += block @ block.T
            totals += sums(block, stratum, model.strata)
        self._means = totals / np.bincount(model.stratum)
        self.gram = squares - self._means @ totals.T
        k = sum(max(column.levels - 1, 1) for column in model.ends)
        scale = 1 / np.sqrt(np.maximum(squares.diagonal()[k:], 1e-300))
        basis = whitening(self.gram[k:, k:] * scale * scale[:, None], DETERMINED) * scale
        self.residuals = np.hstack([np.eye(k), -self.gram[:k, k:] @ basis.T @ basis])
        self.spare = model.size - model.strata - len(basis)

    def _blocks(self) -> Iterator[tuple[NDArray[np.intp], Floats]]:
        for part in self._parts:
            self._model.deadline.check()
            yield self._model.stratum[part], self._term(part) if part.start else self._first

    def spread(self, a: Floats, b: Floats) -> Floats:
        """Return the sums of squares and products of the products of two sets of residuals."""
        df = len(a) * len(b)
        squares, step = np.zeros((df, df)), _CELLS // df
        for stratum, block in self._blocks():
            x, y = (part @ block - (part @ self._means).take(stratum, 1) for part in (a, b))
            for start in range(0, len(stratum), step):
                self._model.deadline.check()
                rows = slice(start, start + step)
                products = (x[:, None, rows] * y[:, rows]).reshape(df, -1)
                squares += products @ products.T
        return squares
