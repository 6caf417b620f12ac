"""Count the rows of a sample by the values of x, of y and of the given columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdag.reasoner.data.statistics.sample import Sample, combined

_DENSE = 2**16
_RUN = 64
_MAX_CELLS = 2**23


def tables(sample: Sample, queries: list[list[int]]) -> Iterator[NDArray[Any] | None]:
    """Yield each query's counts. Runs of queries on few columns share one pass over the rows."""
    widths = [column.levels + bool(column.missing) for column in sample.columns]
    room = min(_DENSE - 1, len(sample.columns[0].values) // 2)
    run: list[list[int]] = []
    shared: dict[int, int] = {}
    cells = 1
    for query in queries:
        new = {v: widths[v] for v in query if v not in shared}
        cells *= prod(new.values())
        if cells > room or len(run) == _RUN:
            yield from _margins(sample, run, shared)
            run, shared, new = [], {}, {v: widths[v] for v in query}
            cells = prod(new.values())
        run.append(query)
        shared |= new
    yield from _margins(sample, run, shared)


def _margins(
    sample: Sample, queries: list[list[int]], widths: dict[int, int]
) -> Iterator[NDArray[Any] | None]:
    """Count the distinct rows of some columns, then sum those for all the queries at once."""
    if len(queries) < 3:
        yield from (_count(sample, query) for query in queries)
        return
    joint = np.bincount(
        _key([(sample.columns[v].values, w) for v, w in widths.items()]), sample.counts
    )
    rows = np.flatnonzero(joint > 0)
    digits = np.array([*np.unravel_index(rows, tuple(widths.values())), np.ones_like(rows)], float)
    # A query's cell is a linear function of the digits, offset past the earlier queries' cells.
    place, starts = {v: i for i, v in enumerate(widths)}, [0]
    strides = [[0] * len(digits) for _ in queries]
    for query, line in zip(queries, strides, strict=True):
        size, line[-1] = 1, starts[-1]
        for v in reversed(query):
            line[place[v]] += size
            size *= widths[v]
        starts.append(starts[-1] + size)
    keys = (np.array(strides, float) @ digits).astype(np.intp)
    counts = np.bincount(keys.ravel(), np.tile(joint[rows].astype(float), len(keys)), starts[-1])
    gaps = any(sample.columns[v].missing for v in widths)
    for query, (start, stop) in zip(queries, pairwise(starts), strict=True):
        table = counts[start:stop]
        if gaps:
            table = table.reshape([widths[v] for v in query])
            table = table[tuple(slice(sample.columns[v].levels) for v in query)]
        yield table.reshape(sample.columns[query[0]].levels, sample.columns[query[1]].levels, -1)


def _key(digits: list[tuple[NDArray[Any], int]]) -> NDArray[Any]:
    """Return each row's cell in a table of fewer than `_DENSE` cells."""
    small = prod(width for _, width in digits) < 256
    key: NDArray[Any] = digits[0][0].astype(np.uint8 if small else np.uint16)
    for values, width in digits[1:]:
        key *= width
        key += values
    return key


def _count(sample: Sample, query: list[int]) -> NDArray[Any] | None:
    """Return the counts by x, y and stratum, or None if the table would be vast."""
    columns = [sample.columns[v] for v in query]
    x, y = columns[:2]
    rows = sample.complete(query)
    size = prod(column.levels for column in columns)
    if size <= min(_DENSE - 1, 4 * len(x.values) + 1000):
        key = _key([(column.values[rows], column.levels) for column in columns])
    else:
        given = [replace(column, values=column.values[rows]) for column in columns[2:]]
        stratum, strata = combined(given, len(x.values[rows]))
        size = x.levels * y.levels * strata
        if size > _MAX_CELLS:
            return None
        key = (x.values[rows].astype(np.intp) * y.levels + y.values[rows]) * strata + stratum
    counts = None if sample.counts is None else sample.counts[rows]
    return np.bincount(key, counts, size).reshape(x.levels, y.levels, -1)
