"""Find the quick rejections that a joint effect of the given numbers could explain.

Checks on pairs of columns cannot see a curve in a weighted sum, a product, or a slope for each
value of a code. If x and y share one, it shows in the sum of what a linear fit leaves of them.
"""

from functools import cached_property
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.algebra import choosing_rows
from gdag.reasoner.data.statistics.regression import MOST_SLOPED_CODES
from gdag.reasoner.data.statistics.sample import Floats, Queries, Sample

SHORT = 300
"""In fewer rows, checks on pairs of columns can miss even a curve of one number."""

# An effect that matters in n rows shows in a multiple of sqrt(n) of them.
_ROWS = 10
_CELLS = 2**16
# In standard deviations of chi-square. Unless the table is short, a curve or a product that
# matters is plain, and false alarms would only cost time.
_FAINT, _SIGNIFICANT, _PLAIN = 2, 3, 5
# The shapes tried are crude, so an effect is taken for this many times what they catch.
_MISSED = 2


class JointEffects:
    """Looks for joint effects in some of a sample's rows, for many tests at once.

    The tests were `linear`, or else had ranks for heavy tails, curves of each number, and products.
    """

    def __init__(self, sample: Sample, linear: bool, deadline: Deadline) -> None:
        self._columns, self._linear, self._deadline = sample.columns, linear, deadline
        self._rows = choosing_rows(sample.size, max(SHORT, int(_ROWS * sqrt(sample.size))))
        self._short = sample.size < SHORT
        self._needed = _SIGNIFICANT if self._short else _PLAIN

    @cached_property
    def _values(self) -> Floats:
        columns = (c if self._linear else c.ranked for c in self._columns)
        return np.array([(c.values if c.levels else c.standard)[self._rows] for c in columns])

    @cached_property
    def _present(self) -> NDArray[np.bool_]:
        return np.array([column.present[self._rows] for column in self._columns])

    @cached_property
    def _codes(self) -> NDArray[np.intp]:
        """Each column's codes, or zeros if it is no code."""
        found = np.zeros(self._values.shape, np.intp)
        for v, column in enumerate(self._columns):
            if not column.levels and column.codes and column.codes.levels <= MOST_SLOPED_CODES:
                found[v] = column.codes.values[self._rows]
        return found

    def correlations(self, queries: Queries) -> Floats:
        """Return how much correlation joint effects could make in each test on numbers."""
        found = np.zeros(len(queries))
        step = max(1, _CELLS // (queries.shape[1] * self._values.shape[1]))
        for start in range(0, len(queries), step):
            self._deadline.check()
            part = slice(start, start + step)
            found[part] = _MISSED * self._shares(queries[part])
        return found

    def _shares(self, queries: Queries) -> Floats:
        """Return the largest significant share that one kind of effect explains."""
        kept = self._present[queries].all(1, keepdims=True)
        rows = np.maximum(kept.sum((1, 2)), 1)

        def centred(lines: Floats) -> Floats:
            lines = lines * kept
            return np.asarray(lines - lines.sum(2, keepdims=True) / rows[:, None, None] * kept)

        values = centred(self._values[queries])
        z = values[:, 2:]
        fits = _fitted(values[:, :2], z)
        lefts = values[:, :2] - fits
        gram = _dots(lefts, lefts)
        weights = 1 / np.sqrt(gram.diagonal(0, 1, 2) + 1e-9)
        weights[:, 1] *= np.copysign(1, gram[:, 0, 1])
        index, left = (_scaled(weights[:, None] @ lines, rows) for lines in (fits, lefts))

        shapes = centred(np.hstack([np.minimum(np.abs(index), 3), np.tanh(2 * index)]))
        terms = z if self._linear else np.hstack([z, centred(np.hstack([z * z, z * z * z]))])
        found = _explained(left, shapes, terms, self._needed)
        if self._short:
            # In few rows, curves of single numbers may show only together.
            shapes = centred(np.hstack([np.minimum(np.abs(z), 3), np.tanh(3 * z)]))
            found = np.maximum(found, _explained(left, shapes, z, _FAINT))

        if self._linear:
            each = _dots(z * left, z) ** 2 / (_dots(z * z, z * z) + 1e-9)
            found = np.maximum(
                found, _excess(each.max((1, 2)) - 2 * log(z.shape[1]), 1, self._needed)
            )
        for i, codes in enumerate(self._codes[queries[:, 2:].T]):
            if z.shape[1] > 1 and (coded := codes.any(1)).any():
                sloped = _slopes(codes[coded], np.delete(z[coded], i, 1), left[coded])
                found[coded] = np.maximum(found[coded], sloped)
        return np.asarray(found / rows)


def _explained(left: Floats, shapes: Floats, terms: Floats, needed: float) -> Floats:
    """Return what some shapes explain of `left` beyond `terms`, if that is significant."""
    shapes = shapes - _fitted(shapes, terms)
    along = _dots(left, shapes)
    return _excess(_dots(along @ _inverse(shapes), along).ravel(), shapes.shape[1], needed)


def _slopes(codes: NDArray[np.intp], z: Floats, left: Floats) -> Floats:
    """Return the most that a slope for each code, in one of the lines `z`, explains of `left`."""
    tests, lines, _ = z.shape
    cells = np.arange(tests * lines).reshape(tests, lines, 1) * MOST_SLOPED_CODES + codes[:, None]
    along, sizes = (
        np.bincount(cells.ravel(), w.ravel(), tests * lines * MOST_SLOPED_CODES).reshape(
            tests, lines, -1
        )
        for w in (z * left, z * z)
    )
    return np.asarray(
        _excess((along**2 / (sizes + 1e-9)).sum(2), (sizes > 0).sum(2), _SIGNIFICANT).max(1)
    )


def _excess(chi_square: Floats, df: NDArray[np.intp] | int, needed: float) -> Floats:
    """Return how far a statistic is above its mean, or 0 if chance could explain that."""
    return np.where(chi_square > df + needed * np.sqrt(2 * df), chi_square - df, 0)


def _dots(a: Floats, b: Floats) -> Floats:
    """Return, for each test, the sum of products of each line of `a` with each of `b`."""
    return a @ b.swapaxes(1, 2)


def _fitted(lines: Floats, terms: Floats) -> Floats:
    return np.asarray(_dots(lines, terms) @ _inverse(terms) @ terms)


def _inverse(lines: Floats) -> Floats:
    return np.asarray(np.linalg.inv(_dots(lines, lines) + 1e-6 * np.eye(lines.shape[1])), float)


def _scaled(line: Floats, rows: NDArray[np.intp]) -> Floats:
    return np.asarray(line / np.sqrt(_dots(line, line) / rows[:, None, None] + 1e-18))
