"""Turn a separating direction into a short inequality in whole numbers that survives much noise.

Any coefficients give a valid inequality, because the bound is computed afresh from them.
Effort is counted in rounds and not in seconds, so that one table always gets one answer.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import lcm

import numpy as np

from gdag.errors import Undecided
from gdag.reasoner.linear.arrays import Reals
from gdag.reasoner.linear.highs import DenseProgram
from gdag.reasoner.linear.relaxation import Relaxation, critical_visibility
from gdag.reasoner.linear.strategies import Strategies
from gdag.reasoner.linear.writing import RowInequality

SHORT = 16
"""Up to so many terms, an inequality is printed whole."""

_SHORTENED_ROWS = 150
_FEW_PRODUCTS = 12
_HULL_ROWS = 600
_SHARPENING = 6_000
# Rounding the coefficients may cost this share of the noise that the inequality survives.
_LOSS = 0.01

Test = Callable[[RowInequality], bool]


def visibility(relaxation: Relaxation, inequality: RowInequality) -> float:
    """Return the least visibility at which the table violates an inequality."""
    return critical_visibility(relaxation.path, inequality.coefficients, inequality.bound)


def named_inequality(relaxation: Relaxation, wanted: Test) -> RowInequality | None:
    """Return the named inequality that passes the test and survives most noise, if there is one."""
    found = filter(wanted, relaxation.named)
    return min(found, key=lambda named: visibility(relaxation, named), default=None)


def best_inequality(relaxation: Relaxation, direction: Reals, wanted: Test) -> RowInequality | None:
    """Return a named inequality that passes the test, unless a short one survives more noise."""
    named, found = named_inequality(relaxation, wanted), _polished(relaxation, direction, wanted)
    if named and found and np.count_nonzero(found.coefficients) <= SHORT:
        better = visibility(relaxation, found) < visibility(relaxation, named) - 1e-3
        return found if better else named
    return named or found


def _polished(relaxation: Relaxation, direction: Reals, wanted: Test) -> RowInequality | None:
    """Return the best inequality near a direction that passes the test, if any does."""
    plain = _rounded(relaxation, direction, wanted, 0.5, _COARSE)
    # The verdict is in hand by now, so the polish may be dropped.
    with suppress(Undecided):
        better = _sharpened(relaxation, direction)
        if relaxation.scenario.rows <= _SHORTENED_ROWS:
            better = shortened(relaxation.projector.strategies, better)
        return _rounded(relaxation, better, wanted, _LOSS, _FINE) or plain
    return plain


_COARSE = [2**k for k in (2, 5, 8, 12, 16, 24, 36)]
_FINE = [*range(1, 13), *(2**k for k in (4, 5, 6, 7, 8, 10, 12, 16, 24, 36))]


def _rounded(
    relaxation: Relaxation, direction: Reals, wanted: Test, loss: float, scales: list[int]
) -> RowInequality | None:
    """Return the first multiple of a direction that loses little when it is rounded."""
    scenario, path, strategies = (
        relaxation.scenario,
        relaxation.path,
        relaxation.projector.strategies,
    )
    if not direction.any():
        return None
    direction = direction / abs(direction).max()
    top, best = strategies.best(direction)
    allowed = 1 - (1 - critical_visibility(path, direction, top)) * (1 - loss) + 1e-12
    # The strategies in hand bound the maximum from below, which rules out most multiples.
    columns = scenario.columns(np.vstack([relaxation.projector.used, best]))
    for scale in (scale for scale in scales if scale * len(scenario.tables) < 2**52):
        coefficients = np.rint(direction * scale).astype(np.int64)
        if critical_visibility(path, coefficients, (columns @ coefficients).max()) <= allowed:
            found = RowInequality(coefficients, int(strategies.best(coefficients.astype(float))[0]))
            if visibility(relaxation, found) <= allowed and wanted(found):
                return found
    return None


def _sharpened(relaxation: Relaxation, direction: Reals) -> Reals:
    """Add noise until the inequality is tight, separate again, and repeat."""
    scenario, projector, path = relaxation.scenario, relaxation.projector, relaxation.path.copy()
    strategies, last = projector.strategies, projector.rounds + _SHARPENING // scenario.rows
    if not relaxation.factors.exact:
        # Such a table breaks the equalities a little, and they would survive any noise.
        if not relaxation.linear or scenario.rows > _HULL_ROWS:
            return direction
        hull = directions_within(strategies)
        path[0], direction = (hull @ path[0]) @ hull, (hull @ direction) @ hull
    if relaxation.linear and scenario.rows <= _SHORTENED_ROWS:
        # With noise that is slightly uneven, the table leaves through one facet and not an edge.
        shift = (scenario.columns(strategies.random(20)).mean(0) - path[1]) / 100
        path += [-shift, shift]
    gap = 1e-6 if relaxation.linear else 1e-3
    least = critical_visibility(path, direction, strategies.best(direction)[0])
    while least > gap and projector.rounds < last:
        target = np.polyval(path, least - gap).astype(float)
        other = projector.project(target, slack=0.05, rounds=last - projector.rounds).direction
        if other is None:
            break
        # A polynomial that refutes the noisy table need not refute the table itself.
        if (lower := critical_visibility(path, other, strategies.best(other)[0])) >= least:
            break
        direction, least = other, lower
    return direction


def in_marginals(
    relaxation: Relaxation, inequality: RowInequality
) -> tuple[Relaxation, RowInequality]:
    """Return a refuting inequality of a small inflation in fewer terms, by using marginals too."""
    narrow = relaxation.scenario
    if len(narrow.products) > _FEW_PRODUCTS or narrow.rows > _SHORTENED_ROWS:
        return relaxation, inequality
    with suppress(Undecided):
        other = Relaxation(relaxation.factors, dict(enumerate(narrow.copies)), marginals=True)
        wide, strategies = other.scenario, other.projector.strategies
        if wide.variables != narrow.variables or wide.rows > 2 * _SHORTENED_ROWS:
            return relaxation, inequality
        some = strategies.random(6 * wide.rows)
        columns, scores = wide.columns(some), narrow.columns(some) @ inequality.coefficients
        weights = np.linalg.lstsq(columns - columns.mean(0), scores - scores.mean())[0]
        weights = shortened(strategies, weights.astype(float))
        shares = [Fraction(w).limit_denominator(500) for w in weights / (abs(weights).max() or 1)]
        if (scale := lcm(*(share.denominator for share in shares))) < 2**30:
            coefficients = np.array([int(share * scale) for share in shares])
            found = RowInequality(coefficients, int(strategies.best(coefficients.astype(float))[0]))
            fewer = np.count_nonzero(coefficients) < np.count_nonzero(inequality.coefficients)
            as_strong = visibility(other, found) < visibility(relaxation, inequality) + 1e-6
            if fewer and as_strong and other.refutes(found):
                return other, found
    return relaxation, inequality


def directions_within(strategies: Strategies) -> Reals:
    """Return an orthonormal basis of the differences between strategies' rows."""
    scenario, listed = strategies.scenario, strategies.listed
    few = listed is not None and len(listed) < 8 * scenario.rows
    columns = scenario.columns(
        listed if few and listed is not None else strategies.random(8 * scenario.rows)
    )
    columns -= columns.mean(0)
    values, vectors = np.linalg.eigh(columns.T @ columns)
    found: Reals = vectors[:, values > 1e-9 * values[-1]].T
    return found


def shortened(strategies: Strategies, weights: Reals) -> Reals:
    """Return the least weights, in sum, that differ from these by a constant on all strategies."""
    scenario, hull = strategies.scenario, directions_within(strategies)
    inside = hull @ (weights / (abs(weights).max() or 1))
    if abs(inside).max(initial=0) < 1e-7:
        return weights
    # Of two equal forms, prefer the one with positive terms and early rows.
    costs = scenario.placements * (1 + 1e-4 * np.arange(scenario.rows) / scenario.rows)
    program = DenseProgram(
        np.append(costs, costs * 1.001), np.hstack([hull, -hull]), inside, inside
    )
    values, _ = program.solve(scenario.deadline)
    return values[: scenario.rows] - values[scenario.rows :]
