"""Test a distribution against the observed independences of a graph."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from math import exp, lgamma, log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.spec import Independence
from gdag.reasoner.core.nodes import members, node_set, singletons
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.independences import local_statements
from gdag.reasoner.data.margins import LEVEL, Margins
from gdag.reasoner.entropy.markov import Triple, generators, observed_independences

MAX_FAILURES = 10

_CACHED_ROWS = 4_000_000


class Failure(NamedTuple):
    """An independence of the graph that the distribution breaks. A sample's has a p-value."""

    statement: Independence
    p: float | None = None


class Membership(NamedTuple):
    """`in_i` is None if no independence fails by more than rounding or sampling allows.

    `p` is a sample's least p-value, corrected for the number of tests.
    """

    in_i: bool | None = None
    failed: tuple[Failure, ...] = ()
    p: float | None = None


def membership(dag: GDAG, table: Distribution, deadline: Deadline) -> Membership:
    """Return whether a table is in I, and the simplest independences that it breaks."""
    tests = _Tests(dag, table, deadline)
    if table.kind != "sample" and tests.obeyed():
        return Membership(True)
    wholes = generators(observed_independences(dag, deadline))
    parts = {(min(x, y), max(x, y), z) for x, ys, z in wholes for y in (ys, *singletons(ys))}
    family = sorted(parts, key=lambda triple: (sum(triple).bit_count(), triple))
    if not family:
        return Membership(True)
    chances = tests.p_values(family) if table.kind == "sample" else {}

    def first_broken(statements: Iterable[Triple]) -> list[Triple]:
        broken = (s for s in statements if (chances[s] <= LEVEL if chances else tests.fails(s)))
        return list(islice(broken, MAX_FAILURES))

    # A statement about a set is news only if it holds of each member.
    pairs = (s for s in family if (s[0] | s[1]).bit_count() == 2)
    broken = first_broken(pairs) or first_broken(family)
    failed = tuple(Failure(_named(dag, statement), chances.get(statement)) for statement in broken)
    return Membership(False if failed else None, failed, min(chances.values(), default=None))


def obeys(dag: GDAG, table: Distribution, deadline: Deadline) -> bool:
    """Return whether a table's weights have all the independences, exactly."""
    return _Tests(dag, table, deadline).obeyed()


def _named(dag: GDAG, triple: Triple) -> Independence:
    x, y, given = (dag.named(members(nodes)) for nodes in triple)
    return Independence(y, x, given) if len(y) < len(x) else Independence(x, y, given)


class _Tests:
    """Each test compares one outcome of x and y with the rest, at one outcome of `given`."""

    def __init__(self, dag: GDAG, table: Distribution, deadline: Deadline) -> None:
        self.dag, self.table, self.margins, self.deadline = (
            dag,
            table,
            Margins(dag, table),
            deadline,
        )
        occurring = {row: weight for row, weight in table.weights.items() if weight}
        # The product of two totals must not overflow.
        self._weights = np.array(
            list(occurring.values()), np.int64 if table.total < 2**31 else object
        )
        self._columns = []
        for column in zip(*occurring, strict=True):
            codes = {value: i for i, value in enumerate(set(column))}
            self._columns.append((np.array([codes[value] for value in column]), len(codes)))
        cached = lru_cache(_CACHED_ROWS // len(occurring) + 4)
        self._totals, self._ranges = cached(self._totals_of), cached(self._range_of)

    def _totals_of(self, nodes: int) -> NDArray[Any]:
        """Return, for each row, the weight of the rows that agree with it on some nodes."""
        self.deadline.check()
        keys, count = np.zeros(len(self._weights), np.int64), 1
        for codes, size in map(self._columns.__getitem__, members(nodes)):
            keys, count = keys * size + codes, count * size
            if count > 4 * len(keys):
                keys, count = np.unique(keys, return_inverse=True)[1], len(keys)
        sums = np.zeros(count, self._weights.dtype)
        np.add.at(sums, keys, self._weights)
        return sums[keys]

    def _range_of(self, nodes: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the least and the greatest that those totals can be in a rounded table."""
        chances = (self._totals(nodes) / self.table.total).astype(float)
        fall = self.margins.rounding(self.dag.named(members(nodes))) if nodes else 0
        rise = self.margins.movable * (1 + 1e-12) if nodes else 0
        return np.maximum(chances - fall - 1e-15, 0), chances + rise + 1e-15

    def obeyed(self) -> bool:
        """Return whether the weights obey the statements that imply all the others."""
        varying = [v for v, (_, size) in enumerate(self._columns) if size > 1]
        statements = local_statements(self.dag, varying, self.deadline)
        return all(self.holds(node_set(x), node_set(y), node_set(z)) for x, y, z in statements)

    def holds(self, x: int, y: int, z: int) -> bool:
        """Return whether P(x,y,z) P(z) = P(x,z) P(y,z) in every row."""
        a, b, c, d = map(self._totals, (x | y | z, z, x | z, y | z))
        return bool((a * b == c * d).all())

    def fails(self, statement: Triple) -> bool:
        """Return whether the two products differ by more than rounding allows."""
        self.deadline.check()
        x, y, z = statement
        if self.table.kind == "exact":
            return not self.holds(x, y, z)
        a, b, c, d = map(self._ranges, (x | y | z, z, x | z, y | z))
        return bool(((a[0] * b[0] > c[1] * d[1]) | (c[0] * d[0] > a[1] * b[1])).any())

    def p_values(self, family: list[Triple]) -> dict[Triple, float]:
        """Bound the p-values of Fisher's exact test, with Bonferroni's correction."""
        count = 2 * sum(self.margins.cells(self.dag.named(members(sum(s)))) for s in family)
        found = {}
        for x, y, z in family:
            self.deadline.check()
            totals = (self._totals(nodes).tolist() for nodes in (x | y | z, z, x | z, y | z))
            least = min(_log_fisher(*weights) for weights in set(zip(*totals, strict=True)))
            found[x, y, z] = max(1e-300, exp(min(0.0, log(count) + least)))
        return found


def _log_fisher(both: int, size: int, first: int, second: int) -> float:
    """Bound the logarithm of the smaller hypergeometric tail, by a geometric series."""
    if both * size < first * second:
        both, second = first - both, size - second
    point = _log_comb(first, both) + _log_comb(size - first, second - both)
    ratio = (first - both) * (second - both) / ((both + 1) * (size - first - second + both + 1))
    return point - _log_comb(size, second) - log(1 - ratio) + 1e-14 * lgamma(size + 2)


def _log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
