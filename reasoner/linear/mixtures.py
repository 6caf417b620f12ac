"""The model of a district with at most one source: the source picks a strategy."""

import numpy as np
from flint import fmpq

from gdag.errors import TooLarge
from gdag.reasoner.linear.arrays import Exact, Integers, Reals
from gdag.reasoner.linear.exact import common_denominator, solve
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
    scenario, projector = relaxation.scenario, relaxation.projector
    tops, scale = common_denominator([*scenario.evaluate(relaxation.factors.values), fmpq(1)])
    used, target = projector.used, np.array(tops, object)
    start = np.array([fmpq(*weight.as_integer_ratio()) * scale for weight in projector.weights])
    while True:
        columns = np.column_stack([scenario.columns(used), np.ones(len(used))])
        gram = np.zeros((len(used), len(used)), int)
        for first in range(0, len(used), 256):
            scenario.deadline.check()
            gram[first : first + 256] = columns[first : first + 256] @ columns.T
        weights, unit = solve(gram, _sums(columns, target), scenario.deadline)
        if (falling := weights < 0).any():
            goal = weights * fmpq(1, unit)
            start = start + (goal - start) * min(start[falling] / (start - goal)[falling])
            used, start = used[(start > 0) | (goal > 0)], start[(start > 0) | (goal > 0)]
            continue
        residual = target * unit - _sums(columns.T, weights)
        used, weights = used[weights > 0], weights[weights > 0]
        if not any(residual):
            return _mixture(scenario, used, Shares(weights, unit * scale))
        direction: Reals = (residual / max(abs(residual))).astype(float)
        top, strategy = projector.strategies.best(direction[:-1])
        if top + direction[-1] < 1e-9:
            return direction[:-1]
        used, start = np.vstack([used, strategy]), np.append(weights * fmpq(1, unit), 0)


def _sums(matrix: Reals, numbers: Exact) -> Exact:
    """Multiply by a matrix of zeros and ones."""
    return np.array([sum(numbers[row > 0].tolist()) for row in matrix], object)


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
