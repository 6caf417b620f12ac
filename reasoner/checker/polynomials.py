"""Sums of products of factors: how large a classical model can make one, and a table's value.

Give each source independent copies, and each node a variable for each outcome of its parents and
each choice of copies. A model is then a distribution on the values of all the variables. An event
placed on copies has its factor as its probability, and events that share no copy are independent.
So a sum of products is the mean of a function of the variables, and at most its maximum.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.errors import TooLarge
from gdag.reasoner.checker.causal import bits
from gdag.reasoner.checker.factors import Event, Factors, Range, read_event
from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.reading import field, items, require, typed

MAX_TABLE = 2**25

Polynomial = Counter[tuple[Event, ...]]
Tables = dict[tuple[int, ...], NDArray[np.int64]]


class Variables:
    """A certificate's sources and events, and the variables that its blocks turn out to need."""

    def __init__(self, data: Observations, certificate: Mapping[str, Any]) -> None:
        self.data, graph = data, data.graph
        self.sources = [graph.nodes(names) for names in field(certificate, "sources", list)]
        require(sorted(self.sources) == graph.facets, "the sources are not the graph's")
        self.events = [read_event(data, event) for event in items(certificate, "events", dict)]
        self.fed = [
            [s for s, facet in enumerate(self.sources) if facet >> v & 1]
            for v in range(graph.n_observed)
        ]
        self.keys: dict[tuple[int, int, tuple[int, ...]], int] = {}
        self.sizes: list[int] = []
        self._positions = [{code: i for i, code in enumerate(c.values())} for c in data.codes]
        self.place = cache(self._place)

    def variable(self, v: int, at: int, copies: Sequence[int]) -> int:
        """Return the number of a node's variable."""
        setting = at & self.data.mask(self.data.graph.arrows_into[v])
        key = v, setting, tuple([copies[s] for s in self.fed[v]])
        if key not in self.keys:
            self.keys[key] = len(self.sizes)
            self.sizes.append(len(self.data.codes[v]))
        return self.keys[key]

    def position(self, v: int, at: int) -> int:
        """Return the position of a node's value among its values."""
        return self._positions[v][at & self.data.fields[v]]

    def _place(self, event: Event, copies: tuple[int, ...]) -> tuple[dict[int, int], set[object]]:
        """Return the value of each variable of a block, and the copies that it reads."""
        nodes = list(bits(event.nodes))
        varying = (v for v in nodes if len(self.data.codes[v]) > 1)
        values = {self.variable(v, event.at, copies): self.position(v, event.at) for v in varying}
        return values, {(s, copies[s]) for v in nodes for s in self.fed[v]}

    def read_term(self, term: list[Any]) -> tuple[int, tuple[Event, ...], dict[int, int]]:
        """Return a term's coefficient, its events, and the values of the variables in it."""
        require(len(term) == 2, "a term is a coefficient and a list of blocks")
        events, values, used = [], dict[int, int](), set[object]()
        for block in typed(term[1], list, "the blocks of a term"):
            require(type(block) is list and len(block) == 2, "a block is an event and its copies")
            number, copies = typed(block[0], int, "an event"), typed(block[1], list, "the copies")
            require(0 <= number < len(self.events), "a block names no event")
            whole = len(copies) == len(self.sources) and all(type(k) is int for k in copies)
            require(whole, "a block needs one copy of each source")
            placed, reads = self.place(self.events[number], tuple(copies))
            require(used.isdisjoint(reads), "two blocks of a term share a copy of a source")
            used |= reads
            values |= placed
            events.append(self.events[number])
        require(events, "a term needs a block")
        return typed(term[0], int, "a coefficient"), tuple(sorted(events)), values


def require_bound(data: Observations, claim: Mapping[str, Any]) -> tuple[Polynomial, Polynomial]:
    """Check that `left` <= `bound` + `right` in every classical model, and return both sums."""
    variables, tables, total, room = Variables(data, claim), Tables(), 0, MAX_TABLE
    left, right = Polynomial(), Polynomial()
    for key, sign, side in (("left", 1, left), ("right", -1, right)):
        for term in items(claim, key, list):
            data.graph.deadline.check()
            weight, events, values = variables.read_term(term)
            require((total := total + abs(weight)) < 2**62, "the coefficients are too large")
            side[events] += weight
            if (scope := tuple(sorted(values))) not in tables:
                shape = [variables.sizes[x] for x in scope]
                if (room := room - prod(shape)) < 0:
                    raise TooLarge(f"the checker takes terms with up to {MAX_TABLE:,} outcomes")
                tables[scope] = np.zeros(shape, np.int64)
            tables[scope][tuple(map(values.__getitem__, scope))] += sign * weight
    bound = field(claim, "bound", int)
    require(abs(bound) < 2**62, "the bound is too large")
    most = maximum(tables, variables.sizes, data.graph.deadline)
    require(most <= bound, "a classical strategy beats the bound")
    return left, right


def maximum(tables: Tables, sizes: Sequence[int], deadline: Deadline) -> int:
    """Return the greatest sum of one entry from each table, by eliminating variables in turn."""
    holding = defaultdict[int, set[tuple[int, ...]]](set)
    for scope in tables:
        for x in scope:
            holding[x].add(scope)
    queue = [(0, x) for x in sorted(holding)]
    while queue:
        deadline.check()
        believed, x = heappop(queue)
        if x not in holding:
            continue
        rest = tuple(sorted(set().union(*holding[x]) - {x}))
        if (width := sizes[x] * prod([sizes[y] for y in rest])) > believed:
            heappush(queue, (width, x))
            continue
        if width > MAX_TABLE or len(rest) > 30:
            raise TooLarge(f"the checker eliminates variables in tables of up to {MAX_TABLE:,}")
        total = np.zeros([1] * (len(rest) + 1), np.int64)
        for scope in sorted(holding.pop(x), key=lambda s: (len(s), s[::-1])):
            shape = [sizes[x], *(sizes[y] if y in scope else 1 for y in rest[::-1])]
            axes = [scope.index(y) for y in (x, *rest[::-1]) if y in scope]
            total = total + tables.pop(scope).transpose(axes).reshape(shape)
            for y in set(scope) - {x}:
                holding[y].remove(scope)
        tables[rest] = total.max(0).T + tables.get(rest, 0)
        for y in rest:
            holding[y].add(rest)
            heappush(queue, (0, y))
    return int(tables.get((), 0))


def lowest(terms: Polynomial, bounds: Callable[[Event], Range], deadline: Deadline) -> Fraction:
    """Return the least value of a sum, given bounds on each event."""
    bounds, total = cache(bounds), Fraction(0)
    for events, weight in terms.items():
        deadline.check()
        if weight:
            total += prod([bounds(event)[weight < 0] for event in events], start=Fraction(weight))
    return total


def least_value(terms: Polynomial, factors: Factors) -> Fraction:
    """Return the least value of a sum over the distributions that a table may stand for."""
    least = lowest(terms, factors.of, factors.graph.deadline)
    sets = {events[0].nodes if len(events) == 1 else 0 for events in terms}
    if factors.level and not factors.data.sample and len(sets) == 1 and (nodes := sets.pop()):
        given = factors.conditional_on(nodes)
        better = None if given is None else _least_conditional(terms, factors, nodes, given)
        return least if better is None else max(least, better)
    return least


def _least_conditional(
    terms: Polynomial, factors: Factors, nodes: int, given: int
) -> Fraction | None:
    """Bound a sum of conditional probabilities of a rounded table.

    At each setting the sum is a mean. If m of the movable probability goes there, beside a
    certain T, the mean falls by at most m/T times its distance from the least coefficient.
    """
    data, settings = factors.data, defaultdict[int, Counter[int]](Counter)
    for (event,), weight in terms.items():
        if weight:
            settings[event.at & data.mask(given)][event.at & data.mask(nodes | given)] += weight
    total = harm = Fraction(0)
    for setting, weights in settings.items():
        if not (mass := factors.certain(given)[setting]):
            return None
        mean = sum(w * factors.certain(nodes | given)[cell] for cell, w in weights.items()) / mass
        floor = (
            min(weights.values())
            if len(weights) == data.cells(nodes)
            else min(0, *weights.values())
        )
        total, harm = total + mean, max(harm, (mean - floor) / mass)
    return total - harm * factors.movable
