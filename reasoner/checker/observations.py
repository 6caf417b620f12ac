"""A table of observations, and what it says of the distribution behind it.

A table is exact, or rounded so that each probability may be off by its margin, or a sample.
A sample's nodes are taken to have only the values that it lists. A rounded table may lack rare
values: let a model show listed ones in their place, and the rows obey only their lower bounds.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from math import gcd, log, prod
from typing import Any, NamedTuple

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.entropies import Held
from gdag.reasoner.checker.reading import fraction, items, require
from gdag.reasoner.checker.witness import read_outcomes

LEVEL = 0.001
"""The p-value at which a sample refutes."""

TESTS = 4
"""The ways to refute at that level: `dependence.chance`, `likelihood.p_value`, the bounds of
`Factors`, and `Observations.box`. An answer may rest on whichever succeeds."""

_CACHED_CELLS = 4_000_000
_ROUNDING = 1e-13


class Box(NamedTuple):
    """Bounds on the probabilities of a marginal.

    `seen` maps a lower and an upper bound to the number of cells that have them. The `unseen`
    cells hold `spare` at most, all together.
    """

    seen: Counter[tuple[float, float]]
    unseen: int
    spare: float


class Observations:
    """Integer weights of outcomes. An outcome is packed in an integer, a field for each node."""

    def __init__(self, graph: CausalGraph, table: Mapping[str, Any]) -> None:
        self.graph = graph
        self.complete = False  # Whether to take it that a rounded table lacks no value.
        outcomes = read_outcomes(graph, table)
        self.sample = "count" in table
        self.margin = fraction(table.get("margin", "0"))
        require(0 <= self.margin <= 1, "the margin must be between 0 and 1")
        require(not self.sample or not table.keys() & {"p", "margin"}, "a sample has only counts")
        weights = items(table, "count", int) if self.sample else self._scaled(table)
        require(len(weights) == len(outcomes), "each row needs one weight")
        require(min(weights) >= 0 and any(weights), "the weights must not be negative or all 0")
        self.total = sum(weights)
        require(not self.sample or self.total <= 10**12, "the sample is too large")
        self.support = [outcome for outcome, w in zip(outcomes, weights, strict=True) if w]
        self.codes: list[dict[str, int]] = []
        self.fields: list[int] = []
        packed, shift = [0] * len(outcomes), 0
        for column in zip(*outcomes, strict=True):
            codes = {value: i << shift for i, value in enumerate(dict.fromkeys(column))}
            self.codes.append({str(value): code for value, code in codes.items()})
            require(len(self.codes[-1]) == len(codes), "two values of a node are written alike")
            width = len(codes).bit_length()
            self.fields.append((1 << width) - 1 << shift)
            packed = [row | codes[value] for row, value in zip(packed, column, strict=True)]
            shift += width
        self._weights = {row: w for row, w in zip(packed, weights, strict=True) if w}
        self.marginal = lru_cache(_CACHED_CELLS // len(outcomes) + 4)(self._marginal)

    def _scaled(self, table: Mapping[str, Any]) -> list[int]:
        written, chances, scale = items(table, "p", str), {}, 1
        for text in set(written):
            self.graph.deadline.check()
            chances[text] = p = fraction(text)
            scale *= p.denominator // gcd(scale, p.denominator)
            require(scale.bit_length() < 10_000, "the common denominator is too long")
        whole = {text: p.numerator * (scale // p.denominator) for text, p in chances.items()}
        weights = [whole[text] for text in written]
        require(sum(weights) == scale, "the probabilities must sum to 1")
        return weights

    @property
    def exact(self) -> bool:
        """Whether the table is the distribution itself."""
        return not self.sample and not self.margin

    def mask(self, nodes: int) -> int:
        """Return the fields of some nodes."""
        return sum(self.fields[v] for v in bits(nodes))

    def cells(self, nodes: int) -> int:
        """Return the number of combinations of values of some nodes."""
        return prod(len(self.codes[v]) for v in bits(nodes))

    def _marginal(self, nodes: int) -> dict[int, int]:
        self.graph.deadline.check()
        mask, sums = self.mask(nodes), dict[int, int]()
        for row, weight in self._weights.items():
            sums[row & mask] = sums.get(row & mask, 0) + weight
        return sums

    def weights(self, nodes: int, held: Held) -> list[int]:
        """Return the weights of the values of some nodes, in the rows where `held` holds."""
        require(not nodes & self.graph.latent, "a latent node has no observed entropy")
        require(all(value in self.codes[v] for v, value in held), "a held value is not listed")
        fixed, code = held_nodes(held), sum(self.codes[v][value] for v, value in held)
        mask = self.mask(fixed)
        found = [w for row, w in self.marginal(nodes | fixed).items() if row & mask == code]
        require(found, "the held values never occur")
        return found

    def error(self, nodes: int) -> Fraction:
        """Return how far rounding may have raised one cell of a marginal."""
        return min(self.margin * self.cells(self.graph.observed & ~nodes), self._slack)

    def rise(self, nodes: int) -> Fraction:
        """Return how far above the table one cell of a marginal may be."""
        return self.error(nodes) if self.complete else self._slack

    @cached_property
    def _slack(self) -> Fraction:
        """The mass that is left to move once each row is at its lower bound."""
        least = self.margin * self.total
        return Fraction(sum(w if w < least else least for w in self._weights.values()), self.total)

    def box(self, nodes: int, held: Held, level: float) -> Box:
        """Return bounds that always hold, or for a sample all at once but for a chance `level`."""
        weights = self.weights(nodes, held)
        size, cells, fixed = sum(weights), self.cells(nodes), held_nodes(held)
        seen = Counter[tuple[float, float]]()
        if self.sample:
            # Chernoff's bound on each side of each cell, and (1 - p)^n on each set of cells.
            nats = log(3 * self._events) - log(level)
            for count, repeats in Counter(weights).items():
                self.graph.deadline.check()
                low, high = (chernoff_bound(count, size, nats, end) for end in (0.0, 1.0))
                seen[low, high] += repeats
            unseen = cells - len(weights)
            spare = min(nats + cells * log(2), nats * unseen) if cells < 2**500 else size
            return Box(seen, unseen, min(1.0, spare / size))
        up = self.rise(nodes | fixed)
        off, whole = self.error(nodes | fixed), Fraction(size, self.total)
        shift = self.error(fixed) if held else 0
        least, most = whole - shift, whole + (self.rise(fixed) if held else 0)
        for weight, repeats in Counter(weights).items():
            p = Fraction(weight, self.total)
            low = float(max(p - off, Fraction(0)) / most) * (1 - _ROUNDING)
            high = float((p + up) / least) * (1 + _ROUNDING) if p + up < least else 1.0
            seen[low, min(high, 1.0)] += repeats
        missing = min(up * (cells - len(weights)), self._slack)
        spare = float(missing / least) * (1 + _ROUNDING) if missing < least else 1.0
        return Box(seen, cells - len(weights), min(spare, 1.0))

    @cached_property
    def _events(self) -> int:
        """The cells of all marginals in all worlds: a node is left out, varies or is held."""
        parents = self.graph.parents
        return prod(1 + len(c) * (1 if parents[v] else 2) for v, c in enumerate(self.codes))

    def shows_support(self) -> bool:
        """Return whether no classical model fits the table if none has exactly its support.

        Draw the sources once for each outcome, given that outcome. A world that mixes the
        draws of outcomes i, j, … leaves the support with a chance of at most ε / (p_i p_j …),
        where ε is the probability outside it. If those chances sum to less than 1, some draws
        make a model with exactly this support.
        """
        if self.exact:
            return True
        graph = self.graph
        seen, _, spare = self.box(graph.observed, frozenset(), LEVEL)
        if not spare or not all(low > 1e-200 for low, _ in seen):
            return False
        lone = [v for v in bits(graph.observed) if not any(f >> v & 1 for f in graph.facets)]
        inverses = sum(repeats / low for (low, _), repeats in seen.items())
        return log(spare) + (len(graph.facets) + len(lone)) * log(inverses) < -1e-6


def held_nodes(held: Held) -> int:
    """Return the set of nodes that are held."""
    return sum(1 << v for v, _ in held)


def chernoff_bound(count: int, size: int, nats: float, end: float) -> float:
    """Return a probability, toward `end`, past which the count has a chance under exp(-nats)."""
    seen = inside = count / size
    for _ in range(50):
        p = (inside + end) / 2
        if not 0 < p < 1:
            break
        sides = (count, seen / p), (size - count, (1 - seen) / (1 - p))
        surprise = sum(n * log(ratio) for n, ratio in sides if n)
        inside, end = (p, end) if surprise <= nats * 1.001 else (inside, p)
    return end
