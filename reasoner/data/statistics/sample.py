"""Observations ready for testing, and what a batch of tests returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Queries = NDArray[np.intp]
"""One test a row: the numbers of the columns x and y, then those that are given."""

ROWS_PER_DEGREE = 10
"""A test with fewer rows than this decides nothing.

A search, which removes an edge when a test does not reject, needs as many for each degree of
freedom.
"""

HEAVY = 2.5
"""The `kurtosis` past which a few rows outweigh the rest."""

_MAX_DOSES = 60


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
        scaled = (self.values - known.mean()) / (np.ptp(known) or 1)
        if self.missing:
            scaled[~self.present] = 0
        return np.asarray(scaled / (np.sqrt(np.einsum("i,i", scaled, scaled) / len(known)) or 1))

    @cached_property
    def ordered(self) -> Floats:
        """The `standard` numbers, in increasing order."""
        return np.sort(self.standard)

    @cached_property
    def ranked(self) -> "Column":
        """The column itself, or if its tails are heavy, its ranks spread as a normal variable."""
        if self.levels or kurtosis(self.standard) < HEAVY:
            return self
        _, codes, sizes = np.unique(self.standard, return_inverse=True, return_counts=True)
        shares = (sizes.cumsum() - sizes / 2) / len(codes)
        # Tukey's lambda distribution is close to the normal one.
        return Column(self.name, (shares**0.14 - (1 - shares) ** 0.14)[codes], 0, 0)

    @cached_property
    def codes(self) -> "Column | None":
        """The numbers as categories, if they recur as codes would: for months, say, or sites."""
        known = self.values[self.present] if self.missing else self.values
        whole = bool((known[:100] == np.round(known[:100])).all())
        if not whole and len(set(known[: 3 * _MAX_DOSES].tolist())) > _MAX_DOSES:
            return None
        levels, codes = np.unique(self.values, return_inverse=True)
        return Column(self.name, codes, len(levels), 0) if len(levels) < 0.7 * len(codes) else None


def kurtosis(centred: Floats) -> float:
    """Return how much heavier than a normal variable's the tails are."""
    squares = centred * centred
    return float(
        np.einsum("i,i", squares, squares) * len(squares) / max(squares.sum() ** 2, 1e-99) - 3
    )


def combined(columns: Sequence[Column], size: int) -> tuple[NDArray[np.intp], int]:
    """Number the combinations of categories that occur in complete columns, and count them."""
    key, count = np.zeros(size, np.intp), 1
    for column in columns:
        key = key * column.levels + column.values
        if count * column.levels > 2**22:
            key = np.unique(key, return_inverse=True)[1]
        elif not (occurs := np.bincount(key) > 0).all():
            key = (np.cumsum(occurs) - 1)[key]
        count = int(key.max(initial=0)) + 1
    return key, count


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


class Outcomes(NamedTuple):
    """The results of a batch of tests. `p` is NaN where the data decide nothing.

    Then `df` is 0 if the given columns determine x or y; otherwise `rows` are too few.
    """

    statistic: Floats
    df: Floats
    rows: Floats
    p: Floats
