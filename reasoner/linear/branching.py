"""Branch and bound, for a district with two sources.

Some nodes read only the first source and some only the second. The table is classical exactly
when a mixture of strategies gives it and makes those two sides independent. Confine the weights
of the narrower side's strategies to a box. Independence is then linear, and either an inequality
holds throughout the box and excludes the table, or the box is halved.
"""

from collections.abc import Iterator
from math import prod

import numpy as np

from gdag.reasoner.linear.arrays import Integers, Reals
from gdag.reasoner.linear.highs import DenseProgram
from gdag.reasoner.linear.relaxation import Relaxation
from gdag.reasoner.linear.scenario import Variable

UNIT = 2**20
"""The whole weight. The corners of a box are whole numbers."""

_MAX_STRATEGIES, _MAX_ENTRIES, _MAX_PAIRS = 2**14, 2**21, 2**9
_FIRST_TURN = 600

Tree = list[int | list[int]]
"""In preorder: the strategy whose weight is halved, or a leaf's coefficient for each row."""


def can_branch(relaxation: Relaxation) -> bool:
    """Return whether the district has two sources and few enough strategies."""
    scenario = relaxation.scenario
    if len(scenario.network.sources(scenario.parts[0].nodes)) != 2 or len(scenario.sizes) > 30:
        return False
    pairs = prod(prod(scenario.sizes[side].tolist()) for side in _sides(relaxation))
    return pairs <= _MAX_PAIRS and scenario.count <= min(
        _MAX_STRATEGIES, _MAX_ENTRIES / scenario.rows
    )


def _sides(relaxation: Relaxation) -> list[list[int]]:
    """Return the variables that read only one source, for each source, the narrower side first."""
    scenario, network = relaxation.scenario, relaxation.scenario.network
    sides = [
        [
            x
            for x, variable in enumerate(scenario.variables)
            if network.sources([variable.node]) == (s,)
        ]
        for s in network.sources(scenario.parts[0].nodes)
    ]
    return sorted(sides, key=lambda side: prod(scenario.sizes[side].tolist()))


class Branching:
    """The linear program of a box. Its variables are the weights of the strategies, those of the
    pairs of sides' strategies, those of the wide side's, and how far the rows miss the table."""

    def __init__(self, relaxation: Relaxation) -> None:
        self.relaxation, scenario = relaxation, relaxation.scenario
        strategies, sides = scenario.all_strategies(), _sides(relaxation)
        self.side: list[Variable] = [scenario.variables[x] for x in sides[0]]
        narrow, wide = (np.ravel_multi_index(strategies[:, s].T, scenario.sizes[s]) for s in sides)
        self.shape = shape = int(wide.max()) + 1, int(narrow.max()) + 1
        order = np.argsort(wide * shape[1] + narrow, kind="stable")
        self.columns = scenario.columns(strategies[order])
        count, rows, pairs = len(order), scenario.rows, prod(shape)
        self._pairs, self._wide, self._cuts = count, count + pairs, 2 * rows + pairs + shape[0] + 1
        matrix = np.zeros((self._cuts + 2 * pairs, self._wide + shape[0] + 1))
        table, sums = matrix[: 2 * rows], matrix[2 * rows : self._cuts]
        table[:, :count], table[:, -1] = np.vstack([self.columns.T, -self.columns.T]), 1
        sums[np.arange(count) // (count // pairs), np.arange(count)] = 1
        sums[pairs + np.arange(pairs) // shape[1], count + np.arange(pairs)] = 1
        sums[np.arange(pairs + shape[0]), count + np.arange(pairs + shape[0])] = -1
        sums[-1, self._wide : -1] = 1
        # Two cuts for each pair: q(i, j) - low(j) q(i) >= 0, and high(j) q(i) - q(i, j) >= 0.
        matrix[self._cuts :, count : self._wide] = np.vstack([np.eye(pairs), -np.eye(pairs)])
        low, high = np.zeros(len(matrix)), np.full(len(matrix), np.inf)
        low[: 2 * rows] = np.append(relaxation.box[0], -relaxation.box[1])
        high[2 * rows : self._cuts] = 0
        low[self._cuts - 1] = high[self._cuts - 1] = 1
        self._program = DenseProgram(
            np.eye(1, matrix.shape[1], matrix.shape[1] - 1)[0], matrix, low, high
        )
        self._box = np.zeros((2, shape[1]), np.int64)

    def search(self) -> Iterator[Tree | None]:
        """Yield None after ever longer turns, and at last any tree that excludes the table."""
        tree: Tree = []
        pending, pause = [np.array([[0], [UNIT]]).repeat(self.shape[1], 1)], _FIRST_TURN
        while pending:
            box = pending.pop()
            step = self._leaf_or_split(box)
            if step is None:
                return
            tree.append(step)
            if isinstance(step, int):
                lower, upper = box.copy(), box.copy()
                lower[1, step] = upper[0, step] = box[:, step].sum() // 2
                pending += [upper, lower]
            if len(tree) == pause:
                pause *= 4
                yield None
        yield tree

    def _leaf_or_split(self, box: Integers) -> int | list[int] | None:
        rows = self.relaxation.scenario.rows
        if box[0].sum() > UNIT or box[1].sum() < UNIT:
            return [0] * rows
        for side, j in np.argwhere(box != self._box).tolist():
            for i in range(self.shape[0]):
                cut = self._cuts + side * prod(self.shape) + i * self.shape[1] + j
                self._program.change(cut, self._wide + i, (2 * side - 1) * box[side, j] / UNIT)
        self._box = box
        values, multipliers = self._program.solve(self.relaxation.scenario.deadline)
        if values[-1] > 1e-7:
            direction = multipliers[:rows] - multipliers[rows : 2 * rows]
            for scale in (2**6, 2**12, 2**24):
                coefficients = np.rint(direction * scale / abs(direction).max()).astype(np.int64)
                if (
                    self.relaxation.least(coefficients)
                    > self._most(coefficients, box) + 1e-9 * scale
                ):
                    return list(map(int, coefficients))
        joint = values[self._pairs : self._wide].reshape(self.shape)
        dependence: Reals = abs(joint - np.outer(joint.sum(1), joint.sum(0))).sum(0)
        j = int((dependence * (box[1] - box[0])).argmax())
        # With next to no dependence left, the table is classical or too close to tell.
        return None if dependence.max() < 1e-6 or box[1, j] - box[0, j] < 16 else j

    def _most(self, coefficients: Integers, box: Integers) -> float:
        """Return the highest score of any model whose narrow side lies in the box."""
        scores = (self.columns @ coefficients).reshape(*self.shape, -1).max(2)
        order = np.argsort(-scores)
        filled = np.minimum((box[1] - box[0])[order].cumsum(1), UNIT - box[0].sum())
        extra = np.diff(filled, prepend=0) * np.take_along_axis(scores, order, 1)
        return float((scores @ box[0] + extra.sum(1)).max() / UNIT)
