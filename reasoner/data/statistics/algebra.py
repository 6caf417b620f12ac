"""Pieces of least squares. A matrix has a line for each variable and a column for each row."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from gdag.reasoner.data.statistics.sample import (
    Floats,
)
from gdag.reasoner.data.statistics.terms import (
    Index,
)

# Terms that explain e and f rows' worth of x and y shift the test by at most sqrt(e f / n) standard
# deviations. So of n rows, this many times sqrt(n) suffice to find the terms that matter.
_CHOOSING = 50


def choosing_rows(size: int, count: int | None = None) -> Index:
    """Return `count` of so many rows: by default, those on which a model is chosen."""
    count = count or max(2_000, int(_CHOOSING * sqrt(size)))
    if size <= count:
        return slice(None)
    # Multiples of the golden ratio fall evenly, and in step with no period in the table.
    return np.unique((np.arange(count) * 0.6180339887498949 % 1 * size).astype(np.intp))


def means(values: Floats, stratum: NDArray[np.intp], strata: int) -> Floats:
    """Return each line's mean in each stratum."""
    return sums(values, stratum, strata) / np.maximum(np.bincount(stratum, minlength=strata), 1)


def sums(values: Floats, stratum: NDArray[np.intp], strata: int) -> Floats:
    """Return each line's sum in each stratum."""
    if strata == 1:
        return np.asarray(values.sum(1, keepdims=True))
    if strata <= 2 * len(values):
        return values @ np.eye(strata).take(stratum, 0)
    return np.array([np.bincount(stratum, row, strata) for row in values], float).reshape(
        -1, strata
    )


def whitening(gram: Floats, least: float) -> Floats:
    """Return combinations whose Gram matrix is the identity, less those that are nearly 0."""
    sizes, directions = np.linalg.eigh(gram)
    return np.asarray((directions[:, sizes > least] / np.sqrt(sizes[sizes > least])).T)


def surprise(explained: float, df: float, left: float, spare: float) -> float:
    """Return an F statistic as a normal deviate, by Paulson's approximation."""
    a, b = 2 / (9 * df), 2 / (9 * spare)
    root = float((explained / df / max(left / spare, 1e-300)) ** (1 / 3))
    return ((1 - b) * root - (1 - a)) / sqrt(a + b * root**2)
