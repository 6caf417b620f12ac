"""The model of a district with at most one source: the source picks a strategy."""

import numpy as np
from flint import fmpq

from gdag.errors import Inexact, TooLarge
from gdag.reasoner.linear.arrays import Exact, Integers, Reals
from gdag.reasoner.linear.exact import common_denominator, independent_rows, solve
from gdag.reasoner.linear.factors import Factors
from gdag.reasoner.linear.model import MAX_ENTRIES, Mechanisms, Shares
from gdag.reasoner.linear.projection import Projector
from gdag.reasoner.linear.relaxation import Relaxation
from gdag.reasoner.linear.scenario import Scenario

_REWEIGHTINGS = 4


def lone_model(factors: Factors) -> Mechanisms:
    """Return the table of a node with no hidden cause. Where it is unknown, any value will do."""
    network, (v,) = factors.network, factors.parts[0].nodes
    scope = network.scope((v,))
    values = np.where(factors.known, factors.values, 0).reshape(network.shape(scope))
    rows = np.moveaxis(values, scope.index(v), -1).reshape(-1, 1, network.sizes[v])
    rows[..., 0] += 1 - rows.sum(2)
    return Mechanisms({}, {v: Shares(rows, 1)})


def exact_mixture(relaxation: Relaxation) -> Mechanisms | Reals:
    """Solve in fractions for the weights of the strategies that the projection used.

    A table can be closer to the boundary than floating point sees. The projection then goes on
    in fractions, and if the table lies outside, the result is a direction that separates it.
    """
    scenario, used = relaxation.scenario, relaxation.projector.used
    tops, scale = common_denominator([*scenario.evaluate(relaxation.factors.values), fmpq(1)])
    columns, target = _columns(scenario, used), np.array(tops, object)
    rows = independent_rows(columns.T.astype(float), scenario.deadline)
    if len(rows) < len(used):
        raise Inexact("floating point could not tell some strategies apart")
    weights, unit = solve(columns.T[rows], target[rows], scenario.deadline)
    others = np.setdiff1d(np.arange(len(target)), rows)
    if min(weights) < 0 or any(_sums(columns.T[others], weights) != target[others] * unit):
        start = np.array(
            [fmpq(*w.as_integer_ratio()) * scale for w in relaxation.projector.weights]
        )
        used, weights, unit, direction = _project(relaxation, target, start)
        if direction is not None:
            return direction
    return _mixture(scenario, used[weights > 0], Shares(weights[weights > 0], unit * scale))


def _columns(scenario: Scenario, strategies: Integers) -> Integers:
    """Return the rows of each strategy, which are 0 or 1, with a last row of ones."""
    return np.column_stack([scenario.columns(strategies), np.ones(len(strategies))]).astype(int)


def _sums(matrix: Integers, numbers: Exact) -> Exact:
    return np.array([sum(numbers[row > 0].tolist()) for row in matrix], object)


def _project(
    relaxation: Relaxation, target: Exact, start: Exact
) -> tuple[Integers, Exact, int, Reals | None]:
    """Run Lawson and Hanson's method exactly, from positive weights of the strategies in use."""
    scenario, used = relaxation.scenario, relaxation.projector.used
    while True:
        columns = _columns(scenario, used)
        gram = (columns.astype(float) @ columns.T).astype(int)
        weights, unit = solve(gram, _sums(columns, target), scenario.deadline)
        goal = weights * fmpq(1, unit)
        if (falling := weights < 0).any():
            start = start + (goal - start) * min(start[falling] / (start - goal)[falling])
            used, start = used[(start > 0) | (goal > 0)], start[(start > 0) | (goal > 0)]
            continue
        residual = target * unit - _sums(columns.T, weights)
        if not any(residual):
            return used, weights, unit, None
        direction = (residual / max(abs(residual))).astype(float)
        top, strategy = relaxation.projector.strategies.best(direction[:-1])
        if top + direction[-1] < 1e-9:
            return used, weights, unit, direction[:-1]
        used, start = np.vstack([used[weights > 0], strategy]), np.append(goal[weights > 0], 0)


def near_mixture(relaxation: Relaxation) -> Mechanisms | None:
    """Return a mixture that seems to lie within the rounding of the table, if one is found."""
    scenario, target, allowed = relaxation.scenario, relaxation.target, relaxation.allowance
    scale, best = 1 / allowed, None
    for _ in range(_REWEIGHTINGS):
        projector = Projector(scenario, scale, relaxation.projector.strategies)
        projector.project(target, (target - 9 * allowed, target + 9 * allowed), near=allowed / 4)
        errors = abs(projector.mixture - target) / allowed
        if best is None or errors.max() < best[0]:
            best = errors.max(), projector.used, projector.weights
        if not 0.6 < errors.max() < 3:
            break
        # Least squares comes nearer to the least greatest error if the worst rows count more.
        scale = scale * np.maximum(errors / errors.max(), 0.3) ** 0.5
    assert best
    return _mixture(scenario, best[1], Shares.near(best[2], 10**12)) if best[0] < 1.5 else None


def _mixture(scenario: Scenario, strategies: Integers, weights: Shares) -> Mechanisms:
    network, nodes = scenario.network, scenario.parts[0].nodes
    if max(network.cells(network.scope((v,))) for v in nodes) * len(strategies) > MAX_ENTRIES:
        raise TooLarge(f"the model would need a table past {MAX_ENTRIES:,} entries")
    values = {v: np.zeros((network.cells(network.parents[v]), len(strategies)), int) for v in nodes}
    for (v, setting, _), column in zip(scenario.variables, strategies.T, strict=True):
        values[v][setting] = column
    tables = {
        v: Shares((values[v][..., None] == np.arange(network.sizes[v])).astype(np.int8), 1)
        for v in nodes
    }
    return Mechanisms({network.sources(nodes)[0]: weights}, tables)
