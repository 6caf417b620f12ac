"""Bounds on the factors of the distribution behind a table (Tian and Pearl 2002).

The factor of a set is its distribution when all other observed nodes are set by hand. Where the
table leaves a probability undefined, its bounds are 0 and 1. An assignment of values is packed
in an integer, as a row of the table is. A node that it does not mention has its first value.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property
from itertools import groupby, product
from math import log, prod
from typing import Any, NamedTuple

from gdag.reasoner.checker.causal import CausalGraph, bits, closure
from gdag.reasoner.checker.observations import Observations, chernoff_bound
from gdag.reasoner.checker.reading import field, require

Range = tuple[Fraction, Fraction]

_ANYTHING = Fraction(0), Fraction(1)


class Event(NamedTuple):
    """A set of nodes, and values for it, its parents and perhaps other nodes."""

    nodes: int
    at: int


def read_assignment(data: Observations, values: Mapping[str, Any]) -> tuple[int, int]:
    """Return the nodes that an object gives values to, and those values."""
    nodes, at = data.graph.nodes(list(values)), 0
    for name, value in values.items():
        codes = data.codes[data.graph.index[name]]
        require(type(value) in (int, str) and str(value) in codes, f"{name} has no such value")
        at |= codes[str(value)]
    return nodes, at


def read_event(data: Observations, event: Mapping[str, Any]) -> Event:
    """Read the `outcome` of some nodes that have hidden causes, `given` their parents."""
    nodes, outcome = read_assignment(data, field(event, "outcome", dict))
    others, given = read_assignment(data, field(event, "given", dict))
    require(nodes and not nodes & others, "an event needs an outcome, apart from what is given")
    require(not with_parents(data.graph, nodes) & ~nodes & ~others, "an event lacks a parent")
    fed = all(any(facet >> v & 1 for facet in data.graph.facets) for v in bits(nodes))
    require(fed, "a node of an event has no hidden common cause")
    return Event(nodes, outcome | given)


def with_parents(graph: CausalGraph, nodes: int) -> int:
    """Return some nodes and their parents in the projection."""
    for v in list(bits(nodes)):
        nodes |= graph.arrows_into[v]
    return nodes


def district(graph: CausalGraph, nodes: int, within: int = -1) -> int:
    """Return the nodes that facets join to some nodes, inside a set."""
    while joined := [f & within for f in graph.facets if f & nodes and f & within & ~nodes]:
        nodes |= joined[0]
    return nodes


def assignments(data: Observations, nodes: int) -> Iterator[int]:
    """Yield every outcome of some nodes."""
    for codes in product(*(data.codes[v].values() for v in bits(nodes))):
        data.graph.deadline.check()
        yield sum(codes)


class Factors:
    """The bounds for the table as it is written, or with a `level` for all that it may mean.

    `of(event)` is the least and the greatest value of a factor. A sample's bounds all hold at
    once, but for a chance of `level`.
    """

    def __init__(self, data: Observations, level: float | None = None) -> None:
        self.data, self.graph, self.level = data, data.graph, None if data.exact else level
        self._steps, self.conditionals = cache(self._steps_to), cache(self._conditionals)
        self._marginal, self.certain = cache(self._marginal_of), cache(self._certain)
        self._sampled, self.of = cache(self._chernoff), cache(self._of)

    def _of(self, event: Event) -> Range:
        return self._factor(self._steps(event.nodes), event.at)

    def conditional_on(self, nodes: int) -> int | None:
        """Return the set given which a set's probability is its factor, if there is one."""
        if len(self._steps(nodes)) > 1 or len(self.conditionals(nodes)) > 1:
            return None
        return self.conditionals(nodes)[0][1]

    def _steps_to(self, nodes: int) -> tuple[tuple[int, int], ...]:
        """Take a set's ancestors, then its districts among those, until only the set is left."""
        steps, left = list[tuple[int, int]](), self.graph.observed
        while not steps or left != nodes:
            above = closure(nodes, self.graph.arrows_into, left)
            kept = district(self.graph, nodes, above)
            require(kept != left or kept == nodes, "the table does not determine an event")
            steps.append((above, left := kept))
        return tuple(steps)

    def _in_order(self, nodes: int) -> list[int]:
        above = self.graph.arrows_into
        return sorted(bits(nodes), key=lambda v: (closure(1 << v, above).bit_count(), v))

    def _conditionals(self, nodes: int) -> list[tuple[int, int]]:
        """For a union of districts of its own ancestors: each run of its nodes, and its past."""
        order = self._in_order(with_parents(self.graph, nodes))
        order.sort(key=lambda v: bool(closure(1 << v, self.graph.arrows_into) & nodes))
        found, past = [], 0
        for inside, group in groupby(order, key=lambda v: nodes >> v & 1):
            run = sum(1 << v for v in group)
            if inside:
                found.append((run, past))
            past |= run
        return found

    def _factor(self, steps: tuple[tuple[int, int], ...], at: int) -> Range:
        above, kept = steps[-1]
        if len(steps) == 1:
            parts = [self._conditional(run, past, at) for run, past in self.conditionals(kept)]
        elif above == kept:
            return self._summed(steps[:-1], kept, at)
        else:
            parts, past = [], 0
            for v in self._in_order(above):
                if kept >> v & 1:
                    low, high = self._summed(steps[:-1], past | 1 << v, at)
                    least, most = self._summed(steps[:-1], past, at)
                    upper = high / least if high < least else Fraction(1)
                    parts.append((low / most if most else Fraction(0), upper))
                past |= 1 << v
        (low, high), *others = parts
        return prod((p[0] for p in others), start=low), prod((p[1] for p in others), start=high)

    def _summed(self, steps: tuple[tuple[int, int], ...], kept: int, at: int) -> Range:
        gone = steps[-1][1] & ~kept
        return self._marginal(steps, gone, at & ~self.data.mask(gone))

    def _marginal_of(self, steps: tuple[tuple[int, int], ...], gone: int, at: int) -> Range:
        low = high = Fraction(0)
        for outcome in assignments(self.data, gone):
            least, most = self._factor(steps, at | outcome)
            low, high = low + least, high + most
        return low, min(high, Fraction(1))

    def _conditional(self, nodes: int, given: int, at: int) -> Range:
        data = self.data
        cell, setting = at & data.mask(nodes | given), at & data.mask(given)
        if self.level and not data.sample:
            least = self.certain(nodes | given)[cell]
            most = self.certain(given)[setting] + self.movable
            return least / most, (least + self.movable) / most
        count = data.marginal(nodes | given).get(cell, 0)
        if not (size := data.marginal(given).get(setting, 0)):
            return _ANYTHING
        if self.level:
            return self._sampled(count, size, self.level)
        return (exact := Fraction(count, size)), exact

    def _chernoff(self, count: int, size: int, level: float) -> Range:
        # In a conditional probability, each node is left out, or has a value on one side.
        nats = log(2 * prod(1 + 2 * len(codes) for codes in self.data.codes)) - log(level)
        low, high = (Fraction(chernoff_bound(count, size, nats, end)) for end in (0.0, 1.0))
        return low, high

    def _certain(self, nodes: int) -> defaultdict[int, Fraction]:
        """Return a marginal of a rounded table whose every row is at its lower bound."""
        data, sums = self.data, defaultdict[int, int](int)
        (top, bottom), mask = (data.margin * data.total).as_integer_ratio(), data.mask(nodes)
        for row, weight in data.marginal(self.graph.observed).items():
            sums[row & mask] += max(weight * bottom - top, 0)
        return defaultdict(Fraction, {k: Fraction(w, bottom * data.total) for k, w in sums.items()})

    @cached_property
    def movable(self) -> Fraction:
        """The probability that is then left, and may lie anywhere."""
        return 1 - self.certain(0)[0]
