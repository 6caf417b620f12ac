"""A first look at a search's residual tests, with the same terms for all.

Each given number gets a spline, and each pair of given columns a product. The sums of products of
all terms are taken in one pass, after which a test need not read the rows. A test that does not
reject is settled. So is one that rejects by more than uneven noise, or what these terms miss of a
curve, could explain. The rest are left to `residual`, which chooses its terms anew for each.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import combinations
from math import sqrt

import numpy as np

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.algebra import choosing_rows
from gdag.reasoner.data.statistics.sample import ROWS_PER_DEGREE, Column, Floats, Queries, Sample
from gdag.reasoner.data.statistics.tails import chi_square_tail
from gdag.reasoner.data.statistics.terms import (
    MAX_INDICATORS,
    Index,
    Number,
    Term,
    line,
    product,
    spline,
    together,
)

_MOST_LINES = 40
_MOST_PRODUCTS = 100
_PIECES = 10
_ROWS = 2_048
_RIDGE = 1e-10
# Where less than this share of a column is left, the given ones may determine it.
_LEFT = 1e-5
# What the terms miss of a curve that x and y share is taken for these shares of what the coarse
# ones catch, and of what the fine ones add.
_MISSED = 0.12, 0.9


class Additive:
    """First looks at the level `alpha`. The numbers in `codes` act as categories."""

    def __init__(
        self, sample: Sample, codes: Collection[int], alpha: float, deadline: Deadline
    ) -> None:
        self._sample, self._codes, self._alpha, self._deadline = sample, codes, alpha, deadline
        self._widths = [max(column.levels - 1, 1) for column in sample.columns]
        many = (v for v in codes if (c := sample.columns[v].codes) and c.levels > MAX_INDICATORS)
        self._unfit = {*many, *(v for v, w in enumerate(self._widths) if w > _MOST_LINES)}

    @cached_property
    def _whole(self) -> "_Sums":
        columns = {v: c for v, c in enumerate(self._sample.columns) if v not in self._unfit}
        return _Sums(columns, list(columns), self._codes, self._deadline)

    def __call__(self, queries: Queries) -> Floats:
        """Return the outcomes as rows, with NaN throughout for a test that is not settled."""
        found, cautious = np.full((4, len(queries)), np.nan), np.zeros(len(queries))
        for sums, numbers in self._groups(queries.tolist()):
            for i in numbers:
                self._deadline.check()
                found[:3, i], cautious[i] = sums.test(queries[i].tolist())
        statistic, df, _, p = found
        tested = ~np.isnan(statistic)
        p[tested] = chi_square_tail(statistic[tested], df[tested])
        rejected = np.flatnonzero(p < self._alpha)
        doubtful = chi_square_tail(cautious[rejected], df[rejected]) >= self._alpha
        found[:, rejected[doubtful]] = np.nan
        return found

    def _groups(self, queries: list[list[int]]) -> Iterator[tuple["_Sums", list[int]]]:
        """Yield the sums that serve each group of queries."""
        sample, groups = self._sample, defaultdict(list)
        usable = [i for i, query in enumerate(queries) if self._unfit.isdisjoint(query)]
        if at_once(sample):
            yield self._whole, usable
            return
        for i in usable:
            gaps = frozenset(v for v in queries[i][:2] if sample.columns[v].missing)
            groups[tuple(queries[i][2:]), gaps].append(i)
        for (given, gaps), numbers in groups.items():
            rows = sample.complete({*given, *gaps})
            columns = {v: sample.columns[v] for i in numbers for v in queries[i]}
            if not isinstance(rows, slice):
                if len(rows) <= ROWS_PER_DEGREE:
                    continue
                columns = {v: column.part(rows) for v, column in columns.items()}
            yield _Sums(columns, given, self._codes, self._deadline), numbers


def at_once(sample: Sample) -> bool:
    """Return whether one pass over the rows can serve all tests."""
    lines = sum(max(column.levels - 1, 1) for column in sample.columns)
    return lines <= _MOST_LINES and not any(column.missing for column in sample.columns)


def _powers(z: Term, rows: Index) -> Floats:
    values = z(rows)
    return np.concatenate([values * values, values * values * values])


def _twists(first: Term, second: Term, rows: Index) -> Floats:
    a, b = first(rows), second(rows)
    return np.concatenate([a * a * b, a * b * b])


def _wiggles(z: Number, rows: Index) -> Floats:
    """Return what a spline adds to a cubic."""
    return spline(z, _PIECES, rows)[2:-2]


class _Sums:
    """The correlations of some columns, and of the curves and products of those that are given."""

    def __init__(
        self,
        columns: Mapping[int, Column],
        given: Sequence[int],
        codes: Collection[int],
        deadline: Deadline,
    ) -> None:
        self.size = size = len(next(iter(columns.values())).values)
        lines = {v: line(column.ranked) for v, column in columns.items()}
        terms: dict[object, Term] = dict(lines.items())
        # The share of a column that differences between a number's values could explain unseen.
        self.unseen = dict.fromkeys(given, 0.0)
        for v in given:
            z = columns[v].ranked
            if v not in codes and not z.levels and z.codes:
                self.unseen[v] = (
                    3 * sqrt(2 * min(z.codes.levels, MAX_INDICATORS)) / min(size, _ROWS)
                )
            if v in codes and z.codes:
                terms[v, v] = line(z.codes)
            elif not z.levels and z.ordered[0] < z.ordered[-1]:
                terms[v, v] = partial(_powers, lines[v])
                terms[v,] = partial(_wiggles, Number(lines[v], z.ordered))
        for a, b in combinations(sorted(given), 2):
            if not columns[a].levels and not columns[b].levels:
                terms[a, b, b] = partial(_twists, lines[a], lines[b])
            width = max(columns[a].levels - 1, 1) * max(columns[b].levels - 1, 1)
            if width <= _MOST_PRODUCTS:
                terms[a, b] = partial(product, lines[a], lines[b])
        blocks = [term(choosing_rows(size, _ROWS)) for term in terms.values()]
        ends = np.cumsum([len(block) for block in blocks]).tolist()
        self.places = {k: range(e - len(b), e) for k, b, e in zip(terms, blocks, ends, strict=True)}
        self.some = np.concatenate(blocks)
        squares, totals = np.zeros((len(self.some),) * 2), np.zeros(len(self.some))
        every, step = together(list(terms.values())), max(_ROWS, 2**21 // len(totals))
        for start in range(0, size, step):
            deadline.check()
            block = every(slice(start, start + step)) if size > _ROWS else self.some
            squares += block @ block.T
            totals += block.sum(1)
        squares -= np.outer(totals, totals / size)
        scale = 1 / np.sqrt(np.maximum(squares.diagonal(), 1e-9 * size))
        self.correlations = squares * scale * scale[:, None] + _RIDGE * np.eye(len(scale))
        self.some = ((self.some.T - totals / size) * scale).T.astype(np.float32, order="C")

    def test(self, query: list[int]) -> tuple[Sequence[float], float]:
        """Return the statistic, degrees of freedom and spare rows; and a cautious statistic."""
        given, unsettled = sorted(query[2:]), ([np.nan] * 3, 0.0)
        if not all(pair in self.places for pair in combinations(given, 2)):
            return unsettled
        x, y = (self.places[v] for v in query[:2])
        straight = [i for v in given for i in self.places[v]]
        pairs = [*combinations(given, 2), *zip(given, given, strict=True)]
        terms = straight + [i for pair in pairs for i in self.places.get(pair, ())]
        coarse = len(terms)
        fine = [*zip(given), *((a, b, b) for a, b in combinations(given, 2))]
        terms += [i for key in fine for i in self.places.get(key, ())]
        df, k, spare = len(x) * len(y), len(terms), self.size - 1 - len(terms)
        if spare < max(ROWS_PER_DEGREE * df, self.size / 2):
            return unsettled
        # Cholesky's factor holds the regression on the terms, in the order in which they stand.
        at = np.array([*terms, *x, *y])
        factor = np.linalg.cholesky(self.correlations[at[:, None], at])
        if factor.diagonal()[k:].min() ** 2 < _LEFT:
            return unsettled
        left = factor[k:, k:] @ factor[k:, k:].T
        white = np.zeros_like(left)
        for part in (slice(len(x)), slice(len(x), None)):
            white[part, part] = np.linalg.inv(np.linalg.cholesky(left[part, part]))
        shared = float(((white @ left @ white.T)[: len(x), len(x) :] ** 2).sum())
        outcome = shared * spare, df, spare
        if shared * spare < df:
            return outcome, 0.0
        caught = (white @ factor[k:, len(straight) : k]) ** 2 - 1 / spare
        bent = caught @ np.repeat(_MISSED, [coarse - len(straight), k - coarse])
        missed = sqrt(max(bent[: len(x)].sum(), 0) * max(bent[len(x) :].sum(), 0))
        missed += sum(self.unseen[v] for v in given)
        slopes = np.linalg.solve(factor[:k, :k].T, factor[k:, :k].T)
        weights = white @ np.hstack([-slopes.T, np.eye(len(left))])
        squares = (weights.astype(np.float32) @ self.some[at]) ** 2
        products = squares[: len(x)].sum(0) * squares[len(x) :].sum(0) * (self.size**2 / df)
        uneven = products.mean() + 2 * products.std() / sqrt(len(products))
        return outcome, max(sqrt(shared) - missed, 0) ** 2 * spare / max(uneven, 1)
