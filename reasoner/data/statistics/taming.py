"""Replace a column whose noise has heavy tails, so that a few rows cannot decide a test."""

from collections.abc import Sequence

import numpy as np

from gdag.reasoner.data.statistics.algebra import whitening
from gdag.reasoner.data.statistics.gaussian import DETERMINED
from gdag.reasoner.data.statistics.sample import (
    HEAVY,
    Column,
    Floats,
    kurtosis,
)
from gdag.reasoner.data.statistics.terms import (
    MAX_INDICATORS,
    Index,
    line,
    together,
)

_BLOCK = 2**16
_ROUNDS = 5


def tamed(end: Column, given: Sequence[Column], rows: Index) -> Column:
    """Return a column, or if its noise has heavy tails, one with the same independences and none.

    That is its ranks, or else what a linear fit leaves with the tails drawn in: whichever is
    nearer to linear in the given columns.
    """
    usable = [z for z in given if z.levels <= MAX_INDICATORS]
    if end.ranked is end or not usable:
        return end.ranked
    raw, ranks = (together([line(z.ranked if r else z) for z in usable]) for r in (False, True))
    slopes, left, misfit = _linear_fit(end.standard[rows], raw(rows))
    if left @ left < DETERMINED * len(left) or kurtosis(left) < HEAVY:
        return end
    if _linear_fit(end.ranked.standard[rows], ranks(rows))[2] < misfit:
        return end.ranked
    left = end.standard.copy()
    for start in range(0, len(left), _BLOCK):
        left[start : start + _BLOCK] -= slopes @ raw(slice(start, start + _BLOCK))
    left -= np.median(left[rows])
    return Column(end.name, np.arcsinh(left / (np.abs(left[rows]).mean() or 1)), 0, 0)


def _linear_fit(values: Floats, lines: Floats) -> tuple[Floats, Floats, float]:
    """Return the slopes, the residuals, and a measure of how those vary with the fit."""
    weights = np.ones(len(values))
    # Reweighting keeps the largest residuals from tilting the fit.
    for _ in range(_ROUNDS):
        share = weights / weights.sum()
        centred = lines - (lines @ share)[:, None]
        white = whitening(centred * share @ centred.T, DETERMINED)
        slopes = (values * share) @ centred.T @ white.T @ white
        fit = slopes @ centred
        left = values - values @ share - fit
        weights = 1 / (1 + (left / (np.abs(left).mean() or 1)) ** 2)
    left, shape = left - left.mean(), np.tanh(fit / (fit.std() or 1))
    shapes = np.array([shape, shape**2])
    shapes -= shapes.mean(1, keepdims=True)
    basis = whitening(shapes @ shapes.T, DETERMINED * len(values)) @ shapes
    tame = np.arcsinh(left / (np.abs(left).mean() or 1))
    bent, uneven = (((basis @ r) ** 2).sum() / (r.var() or 1) for r in (tame, np.abs(tame)))
    # Uneven noise is allowed for, but a curve must be found, so it counts for far more.
    return slopes, left, float(bent + uneven / 50)
