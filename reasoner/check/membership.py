"""Test a distribution against the observed independences of a graph."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from math import exp, lgamma, log
from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.spec import Independence
from gdag.reasoner.core.nodes import members, singletons
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.independences import in_i, totals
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
    if table.kind != "sample" and in_i(dag, table.weights, deadline):
        return Membership(True)
    wholes = generators(observed_independences(dag, deadline))
    parts = {(min(x, y), max(x, y), z) for x, ys, z in wholes for y in (ys, *singletons(ys))}
    family = sorted(parts, key=lambda triple: (sum(triple).bit_count(), triple))
    if not family:
        return Membership(True)
    tests = _Tests(dag, table, family, deadline)
    chances = {s: tests.p_value(s) for s in family} if table.kind == "sample" else {}

    def first_broken(statements: Iterable[Triple]) -> list[Triple]:
        broken = (s for s in statements if (chances[s] <= LEVEL if chances else tests.fails(s)))
        return list(islice(broken, MAX_FAILURES))

    # A statement about a set is news only if it holds of each member.
    pairs = (s for s in family if (s[0] | s[1]).bit_count() == 2)
    broken = first_broken(pairs) or first_broken(family)
    failed = tuple(Failure(_named(dag, statement), chances.get(statement)) for statement in broken)
    return Membership(False if failed else None, failed, min(chances.values(), default=None))


def _named(dag: GDAG, triple: Triple) -> Independence:
    x, y, given = (dag.named(members(nodes)) for nodes in triple)
    return Independence(y, x, given) if len(y) < len(x) else Independence(x, y, given)


class _Tests:
    """Each test compares one outcome of x and y with the rest, at one outcome of `given`."""

    def __init__(self, dag: GDAG, table: Distribution, family: list[Triple], deadline: Deadline):
        self.dag, self.margins, self.deadline = dag, Margins(dag, table), deadline
        self.count = 2 * sum(self.margins.cells(dag.named(members(sum(s)))) for s in family)
        occurring = {row: weight for row, weight in table.weights.items() if weight}
        self._totals = lru_cache(_CACHED_ROWS // len(occurring) + 4)(
            lambda nodes: totals(occurring, members(nodes))
        )

    def _weights(self, x: int, y: int, z: int) -> set[tuple[int, ...]]:
        self.deadline.check()
        return set(zip(*map(self._totals, (x | y | z, z, x | z, y | z)), strict=True))

    def fails(self, statement: Triple) -> bool:
        """Return whether P(x,y,z) P(z) and P(x,z) P(y,z) differ by more than rounding allows."""
        (x, y, z), table = statement, self.margins.table
        if table.kind == "exact":
            return any(a * b != c * d for a, b, c, d in self._weights(x, y, z))
        sets = (x | y | z, z, x | z, y | z)
        errors = [self.margins.rounding(self.dag.named(members(s))) if s else 0 for s in sets]
        rises = [self.margins.movable * (1 + 1e-12) + 1e-15 if s else 1e-15 for s in sets]
        for weights in self._weights(x, y, z):
            chances = [(w / table.total, e + 1e-15) for w, e in zip(weights, errors, strict=True)]
            low = [max(p - e, 0) for p, e in chances]
            high = [p + rise for (p, _), rise in zip(chances, rises, strict=True)]
            if low[0] * low[1] > high[2] * high[3] or low[2] * low[3] > high[0] * high[1]:
                return True
        return False

    def p_value(self, statement: Triple) -> float:
        """Bound the p-value of Fisher's exact test, with Bonferroni's correction."""
        least = min(_log_fisher(*weights) for weights in self._weights(*statement))
        return max(1e-300, exp(min(0.0, log(self.count) + least)))


def _log_fisher(both: int, size: int, first: int, second: int) -> float:
    """Bound the logarithm of the smaller hypergeometric tail, by a geometric series."""
    if both * size < first * second:
        both, second = first - both, size - second
    point = _log_comb(first, both) + _log_comb(size - first, second - both)
    ratio = (first - both) * (second - both) / ((both + 1) * (size - first - second + both + 1))
    return point - _log_comb(size, second) - log(1 - ratio) + 1e-14 * lgamma(size + 2)


def _log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
