"""Decide whether a table breaks the observed independences of a graph."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from math import exp, lgamma, log

from gdag.reasoner.checker.causal import CausalGraph, bits, subsets
from gdag.reasoner.checker.observations import Observations

Separation = tuple[int, int, int]
"""The sets x, y and given."""


def separations(graph: CausalGraph) -> set[Separation]:
    """Return statements that imply every observed d-separation, and their one-node parts.

    Each separates a node from all that it can, and is dropped if moving one given node to the
    other side gives another: then it follows by weak union. The lesser side comes first.
    """
    found = set()
    for v in bits(graph.observed):
        x, apart = 1 << v, dict[int, int]()
        others = graph.observed & ~x
        separable = sum(1 << y for y in bits(others) if graph.separable(v, y, others))
        for given in subsets(others):
            wider = next((z for z in bits(given) if apart[given & ~(1 << z)] >> z & 1), None)
            if wider is not None:
                apart[given] = apart[given & ~(1 << wider)] & ~given
                continue
            rest = bits(separable & ~given)
            ones = [1 << y for y in rest if graph.separated(x, 1 << y, given)]
            apart[given] = sum(ones)
            found |= {(min(x, y), max(x, y), given) for y in [*ones, sum(ones)] if y}
    return found


def _tables(data: Observations, separation: Separation) -> Iterator[tuple[int, int, int, int]]:
    """Yield the weights of x y z, x z, y z and z, at each value of x, y and z that occurs."""
    x, y, given = separation
    a, b, c = map(data.mask, (x | given, y | given, given))
    xz, yz, z = map(data.marginal, (x | given, y | given, given))
    for row, weight in data.marginal(x | y | given).items():
        yield weight, xz[row & a], yz[row & b], z[row & c]


def holds(data: Observations, separation: Separation) -> bool:
    """Return whether the table, as it is written, obeys an independence."""
    return all(xyz * z == xz * yz for xyz, xz, yz, z in _tables(data, separation))


def cell_tests(data: Observations, family: Collection[Separation]) -> int:
    """Return how many one-sided tests `chance` makes over a family of statements."""
    return 2 * sum(data.cells(x | y | given) for x, y, given in family)


def chance(data: Observations, separation: Separation, tests: int) -> float:
    """Bound the chance of so much dependence in the table of a distribution that has none.

    Unless the table is a sample, that is 0 or 1. A sample gets Fisher's exact test of each
    cell against the rest of its stratum, with Bonferroni's correction for `tests` tests.
    """
    if data.exact:
        return float(holds(data, separation))
    tables = set(_tables(data, separation))
    if data.sample:
        return max(1e-300, exp(min(0.0, log(tests) + min(_log_tail(*t) for t in tables))))
    x, y, given = separation
    sets = x | y | given, x | given, y | given, given
    errors = [data.error(s) * data.total if s else 0 for s in sets]
    rises = [data.rise(s) * data.total if s else 0 for s in sets]
    for table in tables:
        data.graph.deadline.check()
        low = [
            weight - min(error, Fraction(weight))
            for weight, error in zip(table, errors, strict=True)
        ]
        high = [weight + rise for weight, rise in zip(table, rises, strict=True)]
        if low[0] * low[3] > high[1] * high[2] or high[0] * high[3] < low[1] * low[2]:
            return 0.0
    return 1.0


def _log_tail(both: int, first: int, second: int, size: int) -> float:
    """Bound the logarithm of a hypergeometric tail, by a geometric series."""
    a, b, c, d = both, first - both, second - both, size - first - second + both
    if a * d < b * c:
        a, b, c, d = b, a, d, c
    sides = (first, size - first, second, size - second)
    point = sum(lgamma(n + 1) for n in sides) - sum(lgamma(n + 1) for n in (a, b, c, d, size))
    return point - log(1 - b * c / ((a + 1) * (d + 1))) + 1e-14 * lgamma(size + 2)
