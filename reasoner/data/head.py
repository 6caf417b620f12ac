"""Find the column that weighs a table's rows, from its header and the first rows.

A header suggests a role, and the rows must bear it out: a table of counts lists each combination
of categories once. Where they leave a doubt, the user is asked.
"""

import re
from collections.abc import Collection
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdag.dsl.headers import COUNT, PROBABILITY
from gdag.dsl.names import listed, spell
from gdag.dsl.tables import RawTable
from gdag.errors import InputError
from gdag.reasoner.data.cells import MAX_CODES, Labelled, compact, fractional, joined

HEAD = 5_000
_MOST_FACTORS = 20
_MAYBE_COUNT = frozenset(
    {"n", "num", "number", "size", "cases", "total", "weight", "weights", "wt"}
)
_FORMULA = re.compile(r"(p|pr|prob) ?[(\[].*[)\]]", re.I)


class _Column(NamedTuple):
    """The first cells of a column: a code for each, and their numbers unless some are words."""

    codes: NDArray[np.intp]
    levels: int
    numbers: NDArray[np.float64] | None
    kind: str  # "categories", "identifiers" or "measurements"


class Head:
    """The first rows of a table, as evidence about its weights."""

    def __init__(
        self, batches: list[RawTable], used: Collection[str], kinds: dict[str, str], discrete: bool
    ) -> None:
        self.batches, self.used, self.kinds, self.discrete = batches, used, kinds, discrete
        self.names, self.place = batches[0].names, batches[0].place()
        self.rows = min(sum(map(len, batches)), HEAD)
        self.column, self.lists_variables = cache(self._column), cache(self._lists_variables)

    def _column(self, name: str) -> _Column:
        cells = joined([compact(batch.columns[name][:HEAD]) for batch in self.batches])
        if (
            isinstance(cells, Labelled)
            and sum(isinstance(x, float) for x in cells.labels) > MAX_CODES
        ):
            cells = cells.numbers()  # A stray word among them is refused where they are used.
        values: NDArray[Any] = (cells.codes if isinstance(cells, Labelled) else cells)[:HEAD]
        numbers = None if isinstance(cells, Labelled) else values
        levels, codes = np.unique(values, return_inverse=True)
        declared = self.kinds.get(name) == "categorical" or (self.discrete and name in self.used)
        if declared or len(levels) <= MAX_CODES or (numbers is None and len(levels) < self.rows):
            kind = "categories"
        elif len(levels) == self.rows and not fractional(values):
            kind = "identifiers"
        else:
            kind = "measurements"
        return _Column(codes, len(levels), numbers, kind)

    def others(self, weight: str, kind: str) -> list[_Column]:
        columns = (self.column(name) for name in self.names if name != weight)
        return [column for column in columns if column.kind == kind]

    def distinct(self, columns: list[_Column]) -> bool:
        """Return whether no combination of these columns' values has two rows."""
        return (
            len(set(zip(*(column.codes.tolist() for column in columns), strict=True))) == self.rows
        )

    def dense(self, columns: list[_Column]) -> bool:
        """Return whether the rows are as many as half the combinations of these columns."""
        return prod(column.levels for column in columns) <= 2 * self.rows

    def _lists_variables(self, weight: str | None) -> bool:
        """Return whether the variables hold categories, with one row for each combination."""
        columns = [self.column(name) for name in self.used if name != weight]
        return all(column.kind == "categories" for column in columns) and self.distinct(columns)

    def lists_others(self, weight: str) -> bool:
        """Return whether all other columns do so, but for identifiers."""
        measured = self.others(weight, "measurements")
        return not measured and self.distinct(self.others(weight, "categories"))

    def weight(self, free: list[str]) -> tuple[str | None, bool]:
        """Return the column of weights among `free`, and whether it holds probabilities."""
        chances = [name for name in free if self.holds_probabilities(name)]
        found = chances + [name for name in free if self.holds_counts(name)]
        if len(found) > 1:
            message = f"{listed(found)} would both weigh the rows; keep one, or --ignore the other"
            raise InputError(message, self.place)
        if not found and (doubtful := [name for name in free if self.could_weigh(name)]):
            raise self.question(doubtful[-1])
        return (found[0] if found else None), bool(chances)

    def holds_probabilities(self, name: str) -> bool:
        if name.casefold() not in PROBABILITY and not _FORMULA.fullmatch(name):
            return False
        numbers = self.column(name).numbers
        if numbers is None:
            written = re.search(r"\d ?(/ ?\d|%)", " ".join(self.batches[0].text(name)))
            return self.discrete or bool(written)
        if self.discrete:  # A capital P is a node's name, unless it holds fractions.
            return name != "P" or name not in self.used or fractional(numbers)
        if not fractional(numbers) or not ((numbers >= 0) & (numbers <= 1)).all():
            return False
        total = numbers.sum()
        if total < 1.1:
            return bool(total > 0.9 or self.rows == HEAD)
        # A conditional table sums to the number of its settings.
        return bool(abs(total - round(total)) < 0.02) and self.lists_others(name)

    def holds_counts(self, name: str) -> bool:
        if name.casefold() not in COUNT:
            return False
        if self.column(name).numbers is None and not re.search(
            r"\d", self.batches[0].text(name)[0]
        ):
            return False
        if self.lists_variables(name) or self.lists_others(name):
            return True
        # Beside a measurement each row is one unit, and this is something counted on that unit.
        keys, measured = self.others(name, "categories"), self.others(name, "measurements")
        if self.discrete or (self.dense(keys) and self.distinct(keys)):
            raise self.question(name)
        if not any(c.numbers is not None and fractional(c.numbers) for c in measured):
            raise self.question(name)
        return False

    def could_weigh(self, name: str) -> bool:
        """Return whether a column could hold weights under a header that does not say so."""
        suggestive = name.casefold() in _MAYBE_COUNT
        if name in self.used and not suggestive and len(self.names) > _MOST_FACTORS:
            return False
        numbers = self.column(name).numbers
        if numbers is None or not (numbers >= 0).all() or numbers_rows(numbers):
            return False
        if name not in self.used and self.lists_variables(None):
            return True
        if fractional(numbers):
            plausible = suggestive or numbers.max() <= 1
        else:
            plausible = numbers.max() > (1 if suggestive else MAX_CODES)
        if not plausible or (not suggestive and len(self.names) > _MOST_FACTORS):
            return False
        keys = self.others(name, "categories")
        return (suggestive or self.dense(keys)) and self.lists_others(name)

    def question(self, name: str) -> InputError:
        numbers = self.column(name).numbers
        if numbers is not None and fractional(numbers) and numbers.max() <= 1:
            role = "gives each row's probability; if so call it p"
        else:
            role = f"says how often each row occurred; if so pass --counts {spell(name)}"
        option = "--numeric" if name in self.used and not self.discrete else "--ignore"
        message = f"it is unclear whether {spell(name)} {role}, and if not {option} {spell(name)}"
        return InputError(message, self.place)


def numbers_rows(numbers: NDArray[Any]) -> bool:
    """Return whether a column counts the rows off, from 0 or 1 and in any order."""
    low = numbers.min()
    return (
        len(numbers) > 2
        and low in (0, 1)
        and np.array_equal(np.sort(numbers), low + np.arange(len(numbers)))
    )
