"""Partial correlations, Fisher's z, and columns that are linear functions of others."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gdag.deadline import NEVER, Deadline
from gdag.reasoner.data.statistics.sample import ROWS_PER_DEGREE, Floats, Outcomes, Queries, Sample
from gdag.reasoner.data.statistics.tails import normal_tails

DETERMINED = 1e-11
"""A column with less than this share of its variance left is a function of the given ones."""

_COLLINEAR = 2e-5
_CHUNK = 2**17
_TESTS = 5_000
_UNTHREADED = 10**8


def correlations(sample: Sample, columns: Sequence[int]) -> tuple[Floats, int]:
    """Return the correlation matrix of the rows that have all these columns, and their number.

    A column that is constant in those rows has a row of zeros.
    """
    rows = sample.complete(columns)
    values = [sample.columns[v].values for v in columns]
    size = len(values[0][rows])
    products = np.zeros((len(values), len(values)))
    if not size:
        return products, 0
    ends = [(kept.mean(), float(np.ptp(kept)) or np.inf) for kept in (v[rows] for v in values)]
    centre, scale = np.array(ends).T[:, :, None]
    # On a busy machine, waking the threads of `@` takes longer than a small product without them.
    small = products.size * size < _UNTHREADED
    step = max(1024, _CHUNK // len(values))
    for start in range(0, size, step):
        part = slice(start, start + step) if isinstance(rows, slice) else rows[start : start + step]
        block = (np.array([column[part] for column in values]) - centre) / scale
        products += np.einsum("ik,jk", block, block) if small else block @ block.T
    spread = np.sqrt(np.maximum(products.diagonal(), 1e-100))
    return products / np.outer(spread, spread), size


def partial_correlations(matrix: Floats, queries: Queries) -> Floats:
    """Return the correlation of each x and y given the rest, or NaN if the rest fix x or y."""
    found = np.empty(len(queries))
    step = max(1, _CHUNK // queries.shape[1] ** 2)
    for start in range(0, len(queries), step):
        index = np.ascontiguousarray(queries[start : start + step].T)
        found[start : start + step] = _partial(matrix.take(index[:, None] * len(matrix) + index))
    return found


def _partial(left: Floats) -> Floats:
    """Return the partial correlations of small matrices, stacked along the last axis."""
    # Regress on one given column at a time. One that adds nothing new is passed over.
    for k in range(len(left) - 1, 1, -1):
        pivot = np.where(left[k, k] > DETERMINED, left[k, k], np.inf)
        left[:k, :k] -= left[:k, k, None] * (left[k, :k] / pivot)
    free = np.minimum(left[0, 0], left[1, 1]) > DETERMINED
    return np.asarray(left[0, 1] / np.sqrt(np.where(free, left[0, 0] * left[1, 1], np.nan)))


def fisher_z(correlation: Floats, rows: Floats | int, given: int) -> Outcomes:
    """Test partial correlations that were measured on `rows` rows, with `given` columns fixed."""
    spare = np.broadcast_to(rows, correlation.shape) - float(given)
    enough = spare >= ROWS_PER_DEGREE
    z = np.arctanh(np.clip(correlation, -1 + 1e-15, 1 - 1e-15)) * np.sqrt(np.maximum(spare - 3, 0))
    df = np.where(enough & np.isnan(z), 0.0, 1.0)
    return Outcomes(z, df, spare + given, np.where(enough, normal_tails(z), np.nan))


class GaussianTests:
    """Fisher's z on a sample's numeric columns, each test using the rows that it can."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        whole = [v for v, c in enumerate(sample.columns) if not c.levels and not c.missing]
        self._position = np.full(len(sample.columns), -1)
        self._position[whole] = range(len(whole))
        self._matrix = correlations(sample, whole)[0] if whole else np.zeros((0, 0))

    def __call__(self, queries: Queries, deadline: Deadline = NEVER) -> Outcomes:
        places = self._position[queries]
        gaps = (places < 0).any(1)
        found, rows = np.empty(len(queries)), np.full(len(queries), float(self._sample.size))
        found[~gaps] = partial_correlations(self._matrix, places[~gaps])
        for part in np.split(np.flatnonzero(gaps), range(_TESTS, gaps.sum(), _TESTS)):
            if len(part):
                found[part], rows[part] = self._with_gaps(queries[part].tolist(), deadline)
        return fisher_z(found, rows, queries.shape[1] - 2)

    def _with_gaps(self, queries: list[list[int]], deadline: Deadline) -> tuple[Floats, Floats]:
        """Return partial correlations and their numbers of rows, where some cells are empty."""
        columns = self._sample.columns
        # Tests with the same incomplete columns use the same rows.
        groups = defaultdict(list)
        for number, query in enumerate(queries):
            groups[frozenset(v for v in query if columns[v].missing)].append(number)
        size = len(queries[0])
        matrices, rows = np.empty((size, size, len(queries))), np.empty(len(queries))
        for incomplete, numbers in groups.items():
            deadline.check()
            used = list({v: None for number in numbers for v in queries[number]})
            kept = np.logical_and.reduce([columns[v].present for v in incomplete]).astype(float)
            block = np.array([columns[v].standard for v in used])
            block *= kept
            rows[numbers] = count = kept.sum()
            means = block @ kept / (count or 1)
            covariances = block @ block.T / (count or 1) - means[:, None] * means
            index = np.array([[used.index(v) for v in queries[number]] for number in numbers]).T
            matrices[:, :, numbers] = covariances[index[:, None], index]
        return _partial(matrices), rows

    def collinear(self) -> list[tuple[str, ...]]:
        """Return the groups of columns that obey a linear equation, but for rounding."""
        numeric = [v for v, column in enumerate(self._sample.columns) if not column.levels]
        matrix, rows = self._matrix, self._sample.size
        if len(numeric) > len(matrix):
            matrix, rows = correlations(self._sample, numeric)
        if rows <= len(numeric) + 2 or np.linalg.eigvalsh(matrix)[0] >= _COLLINEAR:
            return []
        variances, directions = np.linalg.eigh(matrix)
        equations = directions[:, variances < _COLLINEAR]
        groups: list[set[int]] = []
        noise = np.sqrt(variances[variances < _COLLINEAR].max(initial=DETERMINED))
        for linked in np.abs(equations @ equations.T) > 3 * noise:
            group = set(np.flatnonzero(linked).tolist())
            group = group.union(*(other for other in groups if other & group))
            if len(group) > 1:
                groups = [*(other for other in groups if not other & group), group]
        names = self._sample.names
        return sorted(tuple(names[numeric[i]] for i in sorted(group)) for group in groups)
