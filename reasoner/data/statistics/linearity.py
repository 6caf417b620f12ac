"""Check where Fisher's z can stand in for the residual test, which is far slower.

It can if x or y is linear in each given column, with noise of one size, and unless both have tails
so heavy that one row could make a correlation.
"""

from itertools import product
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.reasoner.data.cells import MAX_CODES
from gdag.reasoner.data.statistics.algebra import choosing_rows, means
from gdag.reasoner.data.statistics.sample import Floats, Queries, Sample
from gdag.reasoner.data.statistics.terms import line

# A misfit worth e rows shifts a test by about e / sqrt(n) standard deviations.
_HARMLESS = 0.3
_HEAVY = 0.3
_CURVES = 6
_SURE = 2.5
_NARROW = 40
_AT_ONCE = 16
_SHOWS_SHAPE = 2_000


class Linearity:
    """Which numeric columns fail to be linear functions of which others, plus even noise.

    `codes` are the numbers on whose values some column depends in a way that no curve follows.
    `normal` marks the numbers that look normal, in rows enough to tell.
    """

    def __init__(self, sample: Sample, deadline: Deadline) -> None:
        size, count = sample.size, len(sample.columns)
        numeric = [v for v, column in enumerate(sample.columns) if not column.levels]
        rows = choosing_rows(size, max(2_000, int(25 * sqrt(size))))
        self._misfit, self._kurtosis = np.zeros((count, count), bool), np.zeros(count)
        self.codes: set[int] = set()
        self.normal = np.zeros(count, bool)
        if not numeric:
            return
        lines = [line(sample.columns[v])(rows) for v in numeric]
        lines += [line(c)(rows) for c in sample.columns if 0 < c.levels <= MAX_CODES]
        values = np.concatenate(lines)
        values = _unit(values - values.mean(1, keepdims=True))
        squares, used = values * values, values.shape[1]
        tails = used * np.einsum("ij,ij->i", squares, squares)[: len(numeric)] - 3
        self._kurtosis[numeric] = np.maximum(tails, 0) / sqrt(size)
        harmless = _HARMLESS * used / sqrt(size)
        for start in range(0, len(numeric), _AT_ONCE):
            deadline.check()
            part = numeric[start : start + _AT_ONCE]
            linear, curved, uneven = _shares(values, squares, values[start : start + len(part)])
            noise = np.maximum(1 - linear, 1e-9)
            bent = _exceeds(curved / noise * used, _CURVES, harmless)
            bent |= _exceeds(uneven / noise**2 * used**2 / 2, 2, 2 * harmless)
            for i, v in enumerate(part):
                codes = sample.columns[v].codes
                if codes:
                    score = _grouped(values, codes.values[rows], linear[i] + curved[i], harmless)
                    # Faint differences add up over codes. A narrow table can afford false alarms.
                    bent[i] |= score > (0.3 if count <= _NARROW else _SURE)
                    if score.max() > _SURE:
                        self.codes.add(v)
            self._misfit[np.ix_(numeric, part)] = bent[:, : len(numeric)].T
        self._misfit[numeric] |= _curved_in_sums(values, harmless)[: len(numeric), None]
        # A curve in several causes may show in no pair, but it seldom leaves a normal column.
        skews = used * np.einsum("ij,ij->i", squares, values)[: len(numeric)] ** 2
        odd = _exceeds(used * (skews / 6 + tails**2 / 24), 2, harmless / 2)
        self.normal[numeric] = ~odd & (size >= _SHOWS_SHAPE)
        if count <= _NARROW:
            self._misfit[numeric] |= odd[:, None]

    def fits(self, queries: Queries) -> NDArray[np.bool_]:
        """Return which of these tests on numbers may use Fisher's z."""
        x, y, given = queries[:, :1], queries[:, 1:2], queries[:, 2:]
        curved = self._misfit[x, given].any(1) & self._misfit[y, given].any(1)
        return np.asarray(~curved & (self._kurtosis[x] * self._kurtosis[y] < _HEAVY).ravel())


def _shares(values: Floats, squares: Floats, given: Floats) -> tuple[Floats, Floats, Floats]:
    """For each given z and each line x, all of norm 1, return three sums of squares.

    They are what z explains of x, what curves of z add, and what z and z² explain of the squared
    residual.
    """
    root = sqrt(given.shape[1])
    shapes = np.ones((len(given), 2 + _CURVES, given.shape[1]))
    t = shapes[:, 1] = given * root
    shapes[:, 2], shapes[:, 3] = t * t, t * t * t
    for i, (wave, pace) in enumerate(product((np.sin, np.cos), (2, 4))):
        shapes[:, 4 + i] = wave(pace * t.astype(np.float32))
    gram = shapes @ shapes.transpose(0, 2, 1)
    # Gram and Schmidt's basis, in which a shape that adds nothing is nearly 0.
    basis = np.linalg.inv(
        np.linalg.cholesky(gram * (1 + 1e-9 * np.eye(2 + _CURVES)) + 1e-9 * np.eye(2 + _CURVES))
    )
    along = (shapes.reshape(-1, t.shape[1]) @ values.T).reshape(len(given), -1, len(values))
    slope = along[:, 1:2] / root**2
    # The squared residual (x - slope z)² is expanded, so that it need not be formed for each x.
    sizes = shapes[:, :3] @ squares.T - 2 * slope * along[:, 1:4] + slope**2 * gram[:, :3, 2:3]
    explained, uneven = (basis @ along) ** 2, (basis[:, 1:3, :3] @ sizes) ** 2
    return explained[:, 1], explained[:, 2:].sum(1), uneven.sum(1)


def _curved_in_sums(values: Floats, harmless: float) -> NDArray[np.bool_]:
    """Return which lines are curved in their own linear prediction from all the others."""
    count, rows = values.shape
    if count < 3 or 4 * count > rows:
        return np.zeros(count, bool)
    precision = np.linalg.inv(values @ values.T + 1e-6 * np.eye(count))
    left = precision / precision.diagonal()[:, None] @ values
    fit = _unit(values - left)
    chi_square = np.zeros(count)
    for shape in (fit * fit, np.tanh(2 * sqrt(rows) * fit)):
        shape = shape - shape.mean(1, keepdims=True)
        shape -= np.einsum("ij,ij->i", shape, fit)[:, None] * fit
        chi_square += rows * np.einsum("ij,ij->i", _unit(shape), _unit(left)) ** 2
    return _exceeds(chi_square, 2, harmless + 2 * log(count))


def _grouped(values: Floats, codes: NDArray[np.intp], smooth: Floats, harmless: float) -> Floats:
    """Return how far each line differs between codes beyond a curve, in standard deviations."""
    sizes = np.bincount(codes)
    levels = int(np.count_nonzero(sizes))
    between = means(values, codes, len(sizes)) ** 2 @ sizes
    within = np.maximum(1 - between, 1e-9) / max(len(codes) - levels, 1)
    df = max(levels - 2 - _CURVES, 0)
    # With few rows for each code, the variance within them is uncertain too.
    spread = sqrt(2 * max(df, 1) * (1 + df / max(len(codes) - levels, 1)))
    return np.asarray(((between - smooth) / within - df - harmless) / spread)


def _exceeds(chi_square: Floats, df: int, harmless: float) -> NDArray[np.bool_]:
    return chi_square > max(df, 0) + _SURE * sqrt(2 * max(df, 1)) + harmless


def _unit(lines: Floats) -> Floats:
    return np.asarray(lines / np.maximum(np.sqrt((lines * lines).sum(1, keepdims=True)), 1e-150))
