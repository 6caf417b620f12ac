"""Project a table's rows on the mixtures of a scenario's strategies.

The residual is a candidate inequality. Strategies that beat it join the mixture, until either
nothing is left of the residual or no strategy beats it.
"""

from typing import NamedTuple

import numpy as np

from gdag.reasoner.linear.arrays import Integers, Reals
from gdag.reasoner.linear.scenario import Scenario
from gdag.reasoner.linear.squares import Squares
from gdag.reasoner.linear.strategies import Strategies

_INSIDE, _NEAR = 2e-14, 1e-5


class ProjectionEnd(NamedTuple):
    """How a projection ended. `direction` is None if the mixture reached the target."""

    direction: Reals | None
    separates: bool = False


class Projector:
    """A mixture of strategies that moves towards one target after another."""

    def __init__(
        self, scenario: Scenario, scale: Reals | None = None, strategies: Strategies | None = None
    ) -> None:
        self.scenario, self.strategies = scenario, strategies or Strategies(scenario)
        typical = scenario.evaluate(scenario.uniform)
        scale = 1 / np.sqrt(typical * scenario.placements) if scale is None else scale
        # A last row of ones makes the weights sum to 1.
        self._scale = scale / np.linalg.norm(typical * scale)
        self._squares = Squares(scenario.rows + 1, scenario.deadline)
        self.used: Integers = self.strategies.random(0)
        self.rounds = 0

    @property
    def weights(self) -> Reals:
        """The share of each strategy in `used`."""
        found: Reals = self._squares.weights / self._squares.weights.sum()
        return found

    @property
    def mixture(self) -> Reals:
        """The rows of the mixture."""
        return (self.weights @ self._squares.columns)[:-1] / self._scale

    def project(
        self,
        target: Reals,
        box: tuple[Reals, Reals] | None = None,
        *,
        near: Reals | None = None,
        slack: float = 0.5,
        rounds: int = 100_000,
    ) -> ProjectionEnd:
        """Approach a target, and stop as soon as a direction separates all of a box round it.

        The direction may lose a share `slack` of the distance. A mixture that is within `near`
        of the target in every row has reached it.
        """
        scenario, squares = self.scenario, self._squares
        goal, (low, high) = np.append(target * self._scale, 1), box or (target, target)
        new = self.strategies.random(0 if len(self.used) else min(scenario.rows, 50))
        distance, last = np.inf, self.rounds + rounds
        while True:
            self.rounds += 1
            columns = np.column_stack([scenario.columns(new) * self._scale, np.ones(len(new))])
            self.used = np.vstack([self.used, new])[squares.solve(goal, columns)]
            residual = squares.residual(goal)
            before, distance = distance, float(np.linalg.norm(residual))
            if distance < _INSIDE or (
                near is not None and (abs(self.mixture - target) <= near).all()
            ):
                return ProjectionEnd(None)
            direction, offset = residual[:-1] * self._scale / distance, residual[-1] / distance
            if distance >= before or self.rounds >= last:
                return ProjectionEnd(direction)
            room = distance + direction @ (np.where(direction > 0, low, high) - target)
            enough = max(slack * room, 1e-3 * distance)
            found, scores = self.strategies.good(direction, self.used, enough - offset)
            if scores[0] + offset <= enough:
                return ProjectionEnd(direction, scores[0] + offset < room)
            count = min(max(30, scenario.rows // 8), 300)
            new = self.strategies.distinct(found[scores + offset > 0])[:count]
            if distance < _NEAR:
                # The best strategies are alike. Random ones supply the last missing directions.
                new = np.vstack([new, self.strategies.random(2 * count)])
