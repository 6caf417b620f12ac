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


def exact_mixture(relaxation: Relaxation) -> Mechanisms:
    """Solve in fractions for the weights of the strategies that the projection used."""
    scenario, used = relaxation.scenario, relaxation.projector.used
    columns = np.vstack([scenario.columns(used).T, np.ones(len(used))])
    tops, scale = common_denominator([*scenario.evaluate(relaxation.factors.values), fmpq(1)])
    rows, target = independent_rows(columns, scenario.deadline), np.array(tops, object)
    if len(rows) < len(used):
        raise Inexact("floating point could not tell some strategies apart")
    tops, denominator = solve(columns[rows].astype(np.int64), target[rows], scenario.deadline)
    weights = np.array(tops, object)
    if min(tops) < 0 or not _gives(columns, weights, target * denominator, set(rows)):
        raise Inexact("the table is too close to the boundary for floating point")
    return _mixture(scenario, used[weights > 0], Shares(weights[weights > 0], denominator * scale))


def _gives(columns: Reals, weights: Exact, target: Exact, solved: set[int]) -> bool:
    others = (r for r in range(len(columns)) if r not in solved)
    return all(sum(weights[columns[r] > 0].tolist()) == target[r] for r in others)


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
