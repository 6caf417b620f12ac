"""G² and Pearson's chi-square, summed over the strata of the given columns.

A stratum in which x takes r values and y takes c has (r - 1)(c - 1) degrees of freedom, so
values that never occur add none. Where counts are small, `sparse` gives the statistic's
distribution in place of the chi-square.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.counting import tables
from gdag.reasoner.data.statistics.sample import (
    ROWS_PER_DEGREE,
    Floats,
    Outcomes,
    Queries,
    Sample,
)
from gdag.reasoner.data.statistics.sparse import cumulants
from gdag.reasoner.data.statistics.tails import chi_square_tail, skewed_tail

_CELLS_AT_ONCE = 2**18
# The chi-square distribution serves while the mean is within so many standard deviations of it.
# A search, which runs thousands of tests, allows the second figure.
_NEGLIGIBLE = 0.03, 0.08


def contingency_tests(
    sample: Sample, queries: Queries, pearson: bool, search: float, deadline: Deadline
) -> Outcomes:
    """Test categorical columns by G², or by Pearson's chi-square.

    A search, at the level `search`, needs rows enough for each degree of freedom. It gets only a
    bound on a p-value that is far below that level.
    """
    found = np.zeros((4, len(queries)))
    waiting: dict[int, NDArray[Any]] = {}
    cells = 0
    for number, table in enumerate(tables(sample, queries.tolist())):
        deadline.check()
        if table is None:
            found[:, number] = 0, np.inf, 0, np.nan
        else:
            waiting[number] = table
            cells += table.size
        if waiting and (cells > _CELLS_AT_ONCE or number == len(queries) - 1):
            strata = _strata(list(waiting.values()), pearson)
            found[:, list(waiting)] = _tested(strata, len(waiting), pearson, search, deadline)
            waiting.clear()
            cells = 0
    return Outcomes(*found)


def recodings(sample: Sample) -> list[tuple[str, ...]]:
    """Return the groups of categorical columns that differ only in their labels."""
    groups = defaultdict(list)
    for column in sample.columns:
        if column.levels:
            groups[tuple(sorted(np.bincount(column.values).tolist()))].append(column)
    alike = defaultdict(list)
    for column in (column for group in groups.values() if len(group) > 1 for column in group):
        _, first, codes = np.unique(column.values, return_index=True, return_inverse=True)
        alike[hash(first[codes].tobytes())].append(column.name)
    return sorted(tuple(names) for names in alike.values() if len(names) > 1)


class _Strata(NamedTuple):
    """The strata in which x and y vary: each one's table, statistic and margins, as columns."""

    owner: NDArray[np.intp]
    statistic: Floats
    by_x: Floats
    by_y: Floats


def _strata(counted: list[NDArray[Any]], pearson: bool) -> _Strata:
    """Return the strata of some tables, with the margins padded to one length."""
    shapes, parts = defaultdict(list), []
    for number, table in enumerate(counted):
        shapes[table.shape[:2]].append(number)
    for numbers in shapes.values():
        owner = np.repeat(numbers, [counted[i].shape[2] for i in numbers])
        counts = np.concatenate([counted[i] for i in numbers], axis=2, dtype=float)
        by_x, by_y = counts.sum(1), counts.sum(0)
        live = np.flatnonzero(((by_x > 0).sum(0) > 1) & ((by_y > 0).sum(0) > 1))
        counts, by_x, by_y = counts.take(live, 2), by_x.take(live, 1), by_y.take(live, 1)
        expected = np.maximum(by_x[:, None] * (by_y / by_x.sum(0)), 1e-300)
        if pearson:
            terms = (counts - expected) ** 2 / expected
        else:
            terms = 2 * counts * np.log(np.where(counts > 0, counts / expected, 1))
        parts.append((owner[live], np.maximum(terms.sum((0, 1)), 0), by_x, by_y))
    owners, statistics, xs, ys = zip(*parts, strict=True)
    return _Strata(np.concatenate(owners), np.concatenate(statistics), _padded(xs), _padded(ys))


def _padded(margins: Sequence[Floats]) -> Floats:
    ends = list(accumulate(part.shape[1] for part in margins))
    found = np.zeros((max(map(len, margins)), ends[-1]))
    for part, end in zip(margins, ends, strict=True):
        found[: len(part), end - part.shape[1] : end] = part
    return found


def _tested(
    strata: _Strata, count: int, pearson: bool, search: float, deadline: Deadline
) -> Floats:
    """Return each table's statistic, degrees of freedom, rows that bear on it, and p-value."""
    owner, statistic, by_x, by_y = strata
    rows, df = by_x.sum(0), ((by_x > 0).sum(0) - 1) * ((by_y > 0).sum(0) - 1)

    def summed(values: Floats) -> Floats:
        return np.bincount(owner, values, count).astype(float)

    # Williams (1976) gives the excess of the mean over the degrees of freedom.
    wide, tall = (rows * ((m > 0) / np.maximum(m, 1)).sum(0) - 1 for m in (by_x, by_y))
    bias = wide * tall / (6 * rows)
    bias, most = summed(bias), summed(np.minimum(2 * bias, df * (0.3 + 3 / rows)))
    statistic, df, rows = map(summed, (statistic, df, rows))
    enough = (df > 0) & (rows >= ROWS_PER_DEGREE * (df if search else 1))
    sparse = enough & (bias > _NEGLIGIBLE[bool(search)] * np.sqrt(2 * df))
    p = np.full(count, np.nan)
    cautious = np.where(sparse, np.maximum(statistic - most, 0) / 1.25, statistic)
    p[enough] = chi_square_tail(cautious[enough], df[enough])
    if search and not pearson:
        sparse &= p > search / 30
    if sparse.any():
        moments, chosen = np.zeros((4, len(owner))), np.flatnonzero(sparse[owner])
        step = _CELLS_AT_ONCE // (len(by_x) * len(by_y)) + 1
        for part in np.split(chosen, range(step, len(chosen), step)):
            deadline.check()
            moments[:, part] = cumulants(by_x[:, part], by_y[:, part], pearson)
        mean, variance, third, jumps = (summed(row)[sparse] for row in moments)
        # If every table with these margins has the same statistic, the data say nothing.
        fixed = variance < 1e-9
        variance[fixed] = 1
        # A statistic that moves in jumps reaches its value from part of a jump below.
        excess = statistic[sparse] - mean - np.maximum(jumps, 0) / variance / 3
        p[sparse] = np.where(fixed, np.nan, skewed_tail(excess, variance, third))
    return np.array([statistic, df, rows, p])
