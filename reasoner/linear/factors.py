"""What a table says of the factors of a district (Tian and Pearl 2002).

Each value is held as an interval. Where the table is silent, because a condition never occurs,
that is [0, 1]. An array has an axis for every node, of length 1 if it does not depend on it.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property, partial
from math import log, prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from gdag.errors import TooLarge
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.margins import LEVEL, chernoff
from gdag.reasoner.linear.arrays import Exact, Flags, Integers, Reals
from gdag.reasoner.linear.network import Network, NodeTuple, Part

MAX_CELLS = 2**18
"""The most combinations of values that a district and its parents may have."""

# Bounds in floating point are widened by this share, and so hold the checker's exact ones.
_SAFETY = 1e-12


class Bounds(NamedTuple):
    """The least and the greatest value that each cell can have."""

    low: Exact
    high: Exact

    def times(self, other: "Bounds") -> "Bounds":
        """Return the bounds of a product."""
        return Bounds(self.low * other.low, self.high * other.high)

    def summed(self, nodes: Iterable[int]) -> "Bounds":
        """Return the bounds of a marginal."""
        low, high = (side.sum(tuple(nodes), keepdims=True) for side in self)
        return Bounds(low, np.minimum(high, 1))

    def over(self, whole: "Bounds") -> "Bounds":
        """Return the bounds of a conditional probability, given those of its condition."""
        return Bounds(
            _ratio(self.low, whole.high, 0), np.minimum(_ratio(self.high, whole.low, 1), 1)
        )


def _ratio(top: Exact, bottom: Exact, undefined: int) -> Exact:
    defined = bottom > 0
    unit: Any = fmpq(1) if top.dtype == object else 1.0
    found: Exact = np.where(defined, top * unit / np.where(defined, bottom, 1), undefined * unit)
    return found


class Marginal:
    """The table's weights on a district and its parents."""

    def __init__(self, network: Network, table: Distribution, district: NodeTuple) -> None:
        self.network, self.table, self.scope = network, table, network.scope(district)
        if (cells := network.cells(self.scope)) > MAX_CELLS:
            raise TooLarge(
                f"{cells:,} combinations of values of some nodes and their parents are past the "
                f"limit of {MAX_CELLS:,}"
            )
        columns = list(zip(*table.weights, strict=True))
        codes = [{value: i for i, value in enumerate(values)} for values in network.values]
        place = [[codes[v][value] for value in columns[v]] for v in self.scope]
        self._cells = np.ravel_multi_index(place, network.shape(self.scope))
        self._weights = self._gathered(np.array(list(table.weights.values()), object))

    def _gathered(self, rows: Exact) -> Exact:
        found = np.zeros(self.network.cells(self.scope), rows.dtype)
        np.add.at(found, self._cells, rows)
        return found.reshape(
            [n if v in self.scope else 1 for v, n in enumerate(self.network.sizes)]
        )

    def _summed(self, array: Exact, nodes: Collection[int]) -> Exact:
        found: Exact = array.sum(tuple(set(self.scope) - set(nodes)), keepdims=True)
        return found

    def weights(self, nodes: Collection[int]) -> Exact:
        """Return the weights of the outcomes of some nodes."""
        return self._summed(self._weights, nodes)

    def certain(self, nodes: Collection[int]) -> Reals:
        """Return the probability that each outcome of some nodes has, however it was rounded."""
        return self._summed(self._lowest[0], nodes)

    @property
    def movable(self) -> float:
        """The rest of the probability, which any outcome of a rounded table may have."""
        return self._lowest[1]

    @cached_property
    def _lowest(self) -> tuple[Reals, float]:
        chances = np.array([weight / self.table.total for weight in self.table.weights.values()])
        lost = np.minimum(chances, float(self.table.margin) + 1e-15)
        return self._gathered(chances - lost), float(lost.sum()) * (1 + _SAFETY)

    def flat(self, array: Exact, nodes: NodeTuple) -> Exact:
        """Return an array's value at each outcome of some nodes, which hold all its axes."""
        shape = [n if v in nodes else 1 for v, n in enumerate(self.network.sizes)]
        return np.broadcast_to(array, shape).ravel()

    def as_written(self, part: Part) -> Bounds:
        """Return a factor of the table's own weights, in fractions."""
        return self._factor(part, self._written)

    def possible(self, part: Part, level: float) -> Bounds:
        """Bound a factor of the distribution behind a rounded table or a sample."""
        sample = self.table.kind == "sample"
        low, high = self._factor(part, partial(self._sampled, level) if sample else self._rounded)
        return Bounds(low * (1 - _SAFETY), high * (1 + _SAFETY))

    def _factor(self, part: Part, conditional: Callable[[NodeTuple, NodeTuple], Bounds]) -> Bounds:
        self.network.deadline.check()
        found, *others = (conditional(*pair) for pair in self.network.conditionals(part.base))
        for other in others:
            found = found.times(other)
        held = part.base
        for above, kept in part.steps:
            found, held = found.summed(set(held) - set(above)), kept
            if kept != above:
                found = self._district(found, self.network.in_order(above), kept)
        return found

    def _district(self, whole: Bounds, order: list[int], kept: NodeTuple) -> Bounds:
        """Multiply the probabilities of the kept nodes, each given those before it."""
        found, *others = (
            whole.summed(order[i + 1 :]).over(whole.summed(order[i:]))
            for i, v in enumerate(order)
            if v in kept
        )
        for other in others:
            found = found.times(other)
        return found

    def _written(self, nodes: NodeTuple, given: NodeTuple) -> Bounds:
        joint, condition = self.weights(nodes + given), self.weights(given)
        low = _ratio(joint, condition, 0)
        return Bounds(low, np.where(condition > 0, low, low + 1))

    def _rounded(self, nodes: NodeTuple, given: NodeTuple) -> Bounds:
        cell, most = self.certain(nodes + given), self.certain(given) + self.movable
        return Bounds(cell / most, (cell + self.movable) / most)

    def _sampled(self, level: float, nodes: NodeTuple, given: NodeTuple) -> Bounds:
        # The bounds hold at once for every conditional probability that the table has.
        nats = log(2 * prod(1 + 2 * size for size in self.network.sizes)) - log(level)

        @cache
        def interval(count: int, size: int) -> tuple[float, float]:
            self.network.deadline.check()
            return chernoff(count, size, nats * 1.002) if size else (0.0, 1.0)

        each = np.vectorize(interval, [float, float])
        return Bounds(*each(self.weights(nodes + given), self.weights(given)))


class Reading(NamedTuple):
    """One value of a part's factor, at the values of some nodes, by their positions."""

    part: Part
    at: dict[int, int]


class Factors:
    """The cells of some parts' factors, in one list. A *cell* fixes a part and its parents.

    A factor may be computed at several values of other nodes, the *context*. In a classical
    table they agree, and each cell takes the context that says most.
    """

    def __init__(self, marginal: Marginal, parts: Sequence[Part]) -> None:
        self.marginal, self.network, self.parts = marginal, marginal.network, parts
        self.exact = marginal.table.kind == "exact"
        sizes = [self.network.cells(self.network.scope(part.nodes)) for part in parts]
        self.starts = np.cumsum([0, *sizes])
        written = list(map(marginal.as_written, parts))
        self._axes = [bounds.low.shape for bounds in written]
        self.written = [self._by_cell(p, b) for p, b in zip(parts, written, strict=True)]
        self.possible = self.written if self.exact else self.possible_at(LEVEL)
        self.contexts: list[Integers] = [
            np.where(low == high, (most - least).astype(float), 2).argmin(1)
            for (low, high), (least, most) in zip(self.written, self.possible, strict=True)
        ]
        self.values, high = self._chosen(self.written)
        self.known: Flags = self.values == high
        self.point: Reals = self.values.astype(float)

    def _by_cell(self, part: Part, bounds: Bounds) -> Bounds:
        """Return bounds with a row for each cell and a column for each context."""
        scope = self.network.scope(part.nodes)
        rows = self.network.cells(scope)
        return Bounds(*(np.moveaxis(b, scope, range(len(scope))).reshape(rows, -1) for b in bounds))

    def possible_at(self, level: float) -> list[Bounds]:
        """Return the bounds of each part, by cell and context, for a table that is not exact."""
        return [self._by_cell(part, self.marginal.possible(part, level)) for part in self.parts]

    def _chosen(self, bounds: list[Bounds]) -> Bounds:
        picks = [(np.arange(len(context)), context) for context in self.contexts]
        sides = ([b[side][pick] for b, pick in zip(bounds, picks, strict=True)] for side in (0, 1))
        return Bounds(*map(np.concatenate, sides))

    @cached_property
    def box(self) -> Bounds:
        """Bounds in floating point on each known cell."""
        return Bounds(self.point, self.point) if self.exact else self._chosen(self.possible)

    def box_at(self, level: float) -> Bounds:
        """Return a sample's bounds that all hold but for a chance of `level`."""
        return self._chosen(self.possible_at(level))

    def reading(self, cell: int, context: int | None = None) -> Reading:
        """Return the part and the values that a cell stands for, in its own context or another."""
        k = int(np.searchsorted(self.starts, cell, "right")) - 1
        scope, row = self.network.scope(self.parts[k].nodes), cell - self.starts[k]
        axes = [*scope, *(v for v, n in enumerate(self._axes[k]) if n > 1 and v not in scope)]
        width = self.written[k].low.shape[1]
        flat = row * width + (self.contexts[k][row] if context is None else context)
        values = np.unravel_index(flat, self.network.shape(axes))
        return Reading(self.parts[k], dict(zip(axes, map(int, values), strict=True)))
