"""A table in a scenario: where its rows lie, and how it fares in an inequality."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from gdag.reasoner.linear.arrays import Integers, Reals
from gdag.reasoner.linear.factors import Bounds, Factors
from gdag.reasoner.linear.famous import famous
from gdag.reasoner.linear.projection import ProjectionEnd, Projector
from gdag.reasoner.linear.scenario import Scenario
from gdag.reasoner.linear.writing import RowInequality

_ALTERNATIONS = 12


class Relaxation:
    """The linear program of a district on some copies of its sources, with the table's rows."""

    def __init__(
        self, factors: Factors, copies: Mapping[int, int] = {}, marginals: bool = False
    ) -> None:
        self.factors, self.marginal = factors, factors.marginal
        self.scenario = scenario = Scenario(
            factors.network, factors.parts, factors.known, copies, marginals
        )
        self.target: Reals = scenario.evaluate(factors.point)
        self.box = self._rows(factors.box)
        self.linear = scenario.monomials.shape[1] == 1

    def _rows(self, bounds: Bounds) -> tuple[Reals, Reals]:
        return self.scenario.evaluate(bounds.low), self.scenario.evaluate(bounds.high)

    @cached_property
    def projector(self) -> Projector:
        """The search for a mixture. It keeps its strategies from one target to the next."""
        return Projector(self.scenario)

    @cached_property
    def named(self) -> list[RowInequality]:
        """Of each named family, the inequality in which the table does worst."""
        return list(famous(self.scenario, self.target))

    def separate(self) -> ProjectionEnd:
        """Look for a direction that separates the strategies from all that the table may be."""
        if self.factors.exact:
            return self.projector.project(self.target)
        (low, high), target = self.box, self.target
        near = np.minimum(target - low, high - target)
        outcome = self.projector.project(target, self.box, near=near)
        for _ in range(_ALTERNATIONS):
            if outcome.direction is None or outcome.separates:
                break
            # The point of the box that is nearest to the mixture gives a better direction.
            target = np.clip(self.projector.mixture, low, high)
            again = self.projector.project(target, self.box, near=near / 100)
            if again.direction is None:
                break
            outcome = again if again.separates else outcome
        return outcome

    def value(self, coefficients: Integers, noise: Fraction = Fraction(0)) -> fmpq:
        """Return a weighted sum of the rows of the table as it is written, exactly."""
        scenario, rows = self.scenario, np.flatnonzero(coefficients)
        cells = self.factors.values
        if noise:
            white = np.array(
                [fmpq(1, n) for n in np.rint(1 / scenario.uniform).astype(int).tolist()]
            )
            cells = cells + (white - cells) * fmpq(*noise.as_integer_ratio())
        products = np.append(cells, 1)[scenario.monomials[rows]].prod(1)
        return sum(products * (coefficients * scenario.placements)[rows].astype(object), fmpq(0))

    def least(self, coefficients: Integers, level: float | None = None) -> float:
        """Bound such a sum from below, over the distributions that the table may stand for."""
        low, high = self.box if level is None else self._rows(self.factors.box_at(level))
        least = float(coefficients @ np.where(coefficients > 0, low, high))
        if self.marginal.table.kind == "rounded" and len(self.scenario.parts) == 1:
            least = max(least, self._least_conditional(coefficients))
        return least - 1e-11 * float(abs(coefficients) @ high)

    def _least_conditional(self, coefficients: Integers) -> float:
        """In a sum of P(outcome|setting), the movable probability does most harm in one place."""
        marginal, scope = self.marginal, self.marginal.scope
        (nodes, given), *more = marginal.network.conditionals(self.scenario.parts[0].base)
        if more or not self.linear:
            return -np.inf
        certain = marginal.certain(scope)
        weights = np.zeros(certain.shape)
        weights.flat[self.scenario.monomials[:, 0]] = coefficients
        used, totals = (weights != 0).any(nodes, keepdims=True), marginal.certain(given)
        if not totals[used].all():
            return -np.inf
        means = (weights * certain).sum(nodes, keepdims=True)[used] / totals[used]
        harm = (means - weights.min(nodes, keepdims=True)[used]) / totals[used]
        return float(means.sum() - marginal.movable * harm.max(initial=0))

    def breaks(self, inequality: RowInequality) -> bool:
        """Return whether the table as it is written violates an inequality."""
        return bool(self.value(inequality.coefficients) > inequality.bound)

    def refutes(self, inequality: RowInequality) -> bool:
        """Return whether it does so by more than rounding or sampling can account for."""
        if self.factors.exact:
            return self.breaks(inequality)
        return self.least(inequality.coefficients) > inequality.bound

    @cached_property
    def path(self) -> Reals:
        """The rows as polynomials in the visibility, when each factor is mixed with white noise."""
        scenario, point = self.scenario, self.factors.point
        knots = np.linspace(0, 1, scenario.monomials.shape[1] + 1)
        rows = [scenario.evaluate(v * point + (1 - v) * scenario.uniform) for v in knots]
        found: Reals = np.linalg.solve(np.vander(knots), rows).astype(float)
        return found

    @cached_property
    def allowance(self) -> Reals:
        """For each cell of the district: about how far a model may be from a rounded table."""
        marginal, network = self.marginal, self.marginal.network
        _, given = network.conditionals(self.scenario.parts[0].base)[0]
        chances = marginal.flat(marginal.weights(given) / marginal.table.total, marginal.scope)
        rows = network.cells(set(range(len(network.sizes))) - set(marginal.scope))
        # Rounding errors of the rows that are summed over mostly cancel.
        error = float(marginal.table.margin) * rows**0.5
        found: Reals = error / chances[self.scenario.monomials[:, 0]].astype(float)
        return found


def critical_visibility(path: Reals, weights: Reals | Integers, bound: float) -> float:
    """Return the visibility from which an inequality stays violated, all the way up to 1."""
    excess = path @ weights
    excess[-1] -= bound
    if excess.sum() <= 0:
        return 1.0
    excess = np.where(abs(excess) < 1e-13 * abs(excess).max(), 0, excess)
    roots = np.roots(excess)
    return float(
        min(1, max([r.real for r in roots if abs(r.imag) < 1e-7 and r.real < 1 + 1e-7] + [0]))
    )
