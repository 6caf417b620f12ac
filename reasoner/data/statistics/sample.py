"""Observations ready for testing, and what a batch of tests returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Queries = NDArray[np.intp]
"""One test a row: the numbers of the columns x and y, then those that are given."""

ROWS_PER_DEGREE = 10
"""A test with fewer rows than this for each degree of freedom decides nothing."""


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, with NaN where one is missing, or category codes, with `levels` for missing.

    `missing` is the number of such cells.
    """

    name: str
    values: NDArray[Any]
    levels: int
    missing: int

    def part(self, rows: NDArray[np.intp]) -> "Column":
        """Return some of the cells."""
        missing = int((~self.present[rows]).sum())
        return replace(self, values=self.values[rows], missing=missing)

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """Which cells hold a value."""
        found: NDArray[np.bool_] = (
            self.values != self.levels if self.levels else ~np.isnan(self.values)
        )
        return found

    @cached_property
    def standard(self) -> Floats:
        """The numbers with mean 0 and variance 1, and 0 where one is missing."""
        known = self.values[self.present]
        scaled = (self.values - known.mean()) / np.ptp(known)
        return np.asarray(np.nan_to_num(scaled / np.nanstd(scaled)))

    @cached_property
    def centiles(self) -> Floats:
        """The centiles, from 0 to 100, of the `standard` numbers."""
        return np.percentile(self.standard[self.present], np.arange(101))


@dataclass(frozen=True, eq=False)
class Sample:
    """Columns of one length. With `counts`, each row stands for that many observations.

    `left_out` says why each other column of the table is not here.
    """

    columns: tuple[Column, ...]
    counts: Floats | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    file: str = "<table>"
    counted_by: str | None = None

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The columns' names."""
        return tuple(column.name for column in self.columns)

    @property
    def size(self) -> int:
        """The number of observations."""
        return len(self.columns[0].values) if self.counts is None else int(self.counts.sum())

    def part(self, rows: NDArray[np.intp]) -> "Sample":
        """Return some of the rows."""
        columns = tuple(column.part(rows) for column in self.columns)
        counts = None if self.counts is None else self.counts[rows]
        return replace(self, columns=columns, counts=counts)

    def complete(self, columns: Iterable[int]) -> NDArray[np.intp] | slice:
        """Return the rows that have a value in each of these columns."""
        masks = [self.columns[v].present for v in columns if self.columns[v].missing]
        return np.flatnonzero(np.logical_and.reduce(masks)) if masks else slice(None)

    def strata(
        self, columns: Iterable[int], rows: NDArray[np.intp] | slice
    ) -> tuple[NDArray[np.intp], int]:
        """Number the combinations of categories that occur in these rows, and count them."""
        key, size = np.zeros(len(self.columns[0].values), np.intp)[rows], 1
        for v in columns:
            key = key * self.columns[v].levels + self.columns[v].values[rows]
            if size * self.columns[v].levels > 2**22:
                key = np.unique(key, return_inverse=True)[1]
            else:
                key = (np.cumsum(np.bincount(key) > 0) - 1)[key]
            size = int(key.max(initial=0)) + 1
        return key, size


class Outcomes(NamedTuple):
    """The results of a batch of tests. `p` is NaN where the data decide nothing.

    Then `df` is 0 if the given columns determine x or y; otherwise `rows` are too few.
    """

    statistic: Floats
    df: Floats
    rows: Floats
    p: Floats
