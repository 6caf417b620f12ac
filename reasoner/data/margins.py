"""How far the distribution behind a rounded table or a sample can be from the table.

Rounding may have hidden whole values. A classical model that shows a listed value in their place
is still classical, and each row of the table only gains by it. So a rounded table is refuted only
if all distributions are in which no row falls by more than the margin; a row may rise further.
"""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property
from math import log, prod
from typing import NamedTuple

from gdag.dsl.dag import GDAG
from gdag.dsl.values import Setting
from gdag.reasoner.data.distribution import Distribution

LEVEL = 0.001
"""The p-value at which a sample refutes."""

TESTS = 4
"""The tests at that level: of independences, by likelihood, and by bounds on conditional
probabilities and on marginals. Each is valid for all that it is used on at once."""

# Bounds are widened by this share, so that floating point never narrows them.
_SAFETY = 1e-12


class Interval(NamedTuple):
    """Bounds on the probability of each of `cells` outcomes."""

    low: float
    high: float
    cells: int


class Margins:
    """The marginals of a table on a graph's observed nodes, and bounds on the true ones."""

    def __init__(self, dag: GDAG, table: Distribution) -> None:
        self.dag, self.table = dag, table
        self._weights: dict[tuple[frozenset[str], Setting], Counter[int]] = {}

    def cells(self, nodes: Collection[str]) -> int:
        """Return the number of combinations of values of some nodes."""
        return prod(len(self.table.values[name]) for name in nodes)

    def weights(self, nodes: frozenset[str], setting: Setting = ()) -> Counter[int]:
        """Return how many outcomes of some nodes have each weight, where `setting` holds."""
        if (nodes, setting) not in self._weights:
            place = self.table.nodes.index
            columns, held = list(map(place, nodes)), [(place(n), value) for n, value in setting]
            sums = Counter[object]()
            for row, weight in self.table.weights.items():
                if weight and all(row[i] == value for i, value in held):
                    sums[tuple([row[i] for i in columns])] += weight
            self._weights[nodes, setting] = Counter(sums.values())
        return self._weights[nodes, setting]

    def rounding(self, nodes: Collection[str]) -> float:
        """Return how far rounding may have raised the probability of one outcome of some nodes."""
        rows = self.cells([name for name in self.table.nodes if name not in nodes])
        return min(float(self.table.margin * rows), self.movable) * (1 + _SAFETY)

    @cached_property
    def movable(self) -> float:
        """The probability that is free once each row is at its lower bound: any row may get it."""
        margin, total = float(self.table.margin), self.table.total
        return sum(min(margin, weight / total) for weight in self.table.weights.values())

    def intervals(
        self, nodes: frozenset[str], setting: Setting = (), level: float = LEVEL
    ) -> tuple[list[Interval], float]:
        """Bound the outcomes that occur, and all the others together.

        For a sample, the bounds of all marginals hold at once but for a chance of `level`.
        """
        weights = self.weights(nodes, setting)
        size, cells = sum(w * n for w, n in weights.items()), self.cells(nodes)
        unseen = cells - weights.total()
        if self.table.kind == "sample":
            nats = log(3 * self._events) - log(level)
            seen = [Interval(*chernoff(w, size, nats * 1.001), n) for w, n in weights.items()]
            return seen, min(1.0, min(nats + cells * log(2), nats * unseen) / size)
        held, total = dict(setting), self.table.total
        rise = self.movable * (1 + _SAFETY)
        off, shift = self.rounding({*nodes, *held}), self.rounding(held) if held else 0.0
        least, most = max(size / total - shift, 1e-300), size / total + (rise if held else 0)
        seen = [
            Interval(max(w / total - off, 0) / most, min((w / total + rise) / least, 1), n)
            for w, n in weights.items()
        ]
        return seen, min(1.0, rise / least) if unseen else 0.0

    @cached_property
    def _events(self) -> int:
        """The outcomes of all marginals, with any parentless nodes held."""
        sizes = [len(self.table.values[name]) for name in self.table.nodes]
        return prod(1 + (n if self.dag.parents[v] else 2 * n) for v, n in enumerate(sizes))


def chernoff(count: int, size: int, nats: float) -> tuple[float, float]:
    """Return the probabilities beyond which so many successes have a chance under exp(-nats)."""

    def plausible(p: float) -> bool:
        sides = (count, size * p), (size - count, size * (1 - p))
        return 0 < p < 1 and sum(n * log(n / mean) for n, mean in sides if n) <= nats

    return boundary(plausible, count / size, 0.0), boundary(plausible, count / size, 1.0)


def boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Return a number just past the last for which a condition holds, by bisection."""
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return outside
