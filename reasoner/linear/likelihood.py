"""Test a sample against every mixture of strategies at once, by a likelihood ratio.

If c·Q <= b holds for all classical factors Q, with c >= 0, then counts n with total N have no
classical log-likelihood above Σ n log(n b / (N c)). Its distance from the log-likelihood of the
frequencies is therefore at most that of the true distribution, which has a known tail (Agrawal
2020). So the p-value is valid although c is chosen from the sample.
"""

from math import exp, log

import numpy as np

from gdag.reasoner.linear.arrays import Reals
from gdag.reasoner.linear.projection import Projector
from gdag.reasoner.linear.relaxation import Relaxation
from gdag.reasoner.linear.writing import RowInequality

_REWEIGHTINGS, _EM_STEPS = 5, 200


def likelihood_test(relaxation: Relaxation) -> tuple[RowInequality, float]:
    """Return the inequality that bounds the likelihood best, and the sample's p-value."""
    scenario, marginal, network = (
        relaxation.scenario,
        relaxation.marginal,
        relaxation.marginal.network,
    )
    counts = marginal.weights(marginal.scope).ravel()[scenario.monomials[:, 0]].astype(float)
    seen, total = counts > 0, counts.sum()
    weights = counts / np.maximum(_likeliest(relaxation, counts), 1e-300) / total
    scale = 2.0**51 / scenario.rows / weights.max()
    coefficients = np.ceil(weights * scale)
    bound = relaxation.projector.strategies.best(coefficients)[0]
    ratios = relaxation.target[seen] * total * coefficients[seen] / (counts[seen] * bound)
    statistic = float(counts[seen] @ np.log(ratios)) - 1e-13 * total
    conditionals = network.conditionals(scenario.parts[0].base)
    first = conditionals[0][1]
    freedom = np.count_nonzero(marginal.weights(first)) * sum(
        network.cells(set(given) - set(first)) * (network.cells(nodes) - 1)
        for nodes, given in conditionals
    )
    tests = sum(len(district) > 1 for district in network.districts)
    p = max(1e-300, min(1.0, tests * tail(statistic, int(freedom))))
    return RowInequality(coefficients.astype(np.int64), int(bound)), p


def tail(statistic: float, freedom: int) -> float:
    """Bound the chance that a sample's log-likelihood ratio against the truth is so large."""
    if statistic <= freedom or not freedom:
        return 1.0
    return exp(freedom - statistic + freedom * log(statistic / freedom))


def _likeliest(relaxation: Relaxation, counts: Reals) -> Reals:
    """Return nearly the rows of the mixture under which the counts are likeliest."""
    scenario, target, marginal = relaxation.scenario, relaxation.target, relaxation.marginal
    given = marginal.network.conditionals(scenario.parts[0].base)[0][1]
    draws = marginal.flat(marginal.weights(given), marginal.scope)[scenario.monomials[:, 0]]
    draws = np.where(counts > 0, counts / np.maximum(target, 1e-300), draws.astype(float))
    rows = (target + scenario.evaluate(scenario.uniform)) / 2
    for _ in range(_REWEIGHTINGS):
        # Fisher's scoring: least squares, with each cell weighted by its information.
        scale = np.sqrt(draws / np.maximum(rows, np.maximum(target / 10, 0.01 / draws)))
        projector = Projector(scenario, scale, relaxation.projector.strategies)
        projector.project(target, slack=0)
        rows = projector.mixture
    strategies = np.vstack([projector.used, projector.strategies.random(len(projector.used))])
    columns, shares = scenario.columns(strategies), np.full(len(strategies), 1e-9)
    shares[: len(projector.used)] += projector.weights
    for _ in range(_EM_STEPS):
        scenario.deadline.check()
        shares *= columns @ (counts / np.maximum(shares @ columns, 1e-300)) / counts.sum()
    likeliest: Reals = shares @ columns
    return likeliest
