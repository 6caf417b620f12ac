"""Choose the test that suits each query's columns, and say what was done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np

from gdag.deadline import NEVER, Deadline
from gdag.dsl.names import listed, spell
from gdag.errors import InputError
from gdag.reasoner.data.statistics.categorical import contingency_tests, recodings
from gdag.reasoner.data.statistics.gaussian import GaussianTests
from gdag.reasoner.data.statistics.mixed import residual_tests
from gdag.reasoner.data.statistics.sample import Outcomes, Queries, Sample

TESTS = {"g2": "G²", "chi2": "chi-square", "fisher-z": "Fisher's z", "residual": "residual"}


@dataclass(frozen=True)
class Outcome:
    """One test. If the data decide nothing, `p` is None and `reason` says why."""

    test: str
    statistic: float | None
    df: int | None
    p: float | None
    reason: str | None = None


@dataclass(frozen=True)
class Report:
    """How a table was read and tested."""

    rows: int
    counted: bool
    tests: tuple[str, ...]
    categorical: tuple[str, ...]
    numeric: tuple[str, ...]
    missing: dict[str, int]
    left_out: dict[str, str]
    collinear: tuple[tuple[str, ...], ...]
    counted_by: str | None

    def to_json(self) -> dict[str, Any]:
        """Return the fields, with lists for tuples."""
        found = {k: list(v) if isinstance(v, tuple) else v for k, v in vars(self).items()}
        return found | {"collinear": [list(group) for group in self.collinear]}

    def sentences(self) -> Iterator[str]:
        """Yield the report in words."""
        rows = f"{self.rows:,} rows"
        if self.counted_by:
            rows += f" (by the column {spell(self.counted_by)})"
        if len(self.tests) == 1:
            kind = "numbers" if self.numeric else "categories"
            yield f"Data: {rows} of {kind}, tested by {TESTS[self.tests[0]]}."
        else:
            yield (
                f"Data: {rows}, with categories in {listed(self.categorical)} and numbers in the "
                f"rest. Tests: {TESTS[self.tests[0]]} among categories, Fisher's z among numbers, "
                "and the covariance of regression residuals where both meet."
            )
        if self.missing:
            cells = ", ".join(f"{n:,} in {spell(name)}" for name, n in self.missing.items())
            yield f"Missing values: {cells}. Each test uses the rows that have all its columns."
        if self.left_out:
            reasons = ", ".join(f"{spell(name)} is {why}" for name, why in self.left_out.items())
            yield f"Left out: {reasons}."
        for group in self.collinear:
            yield (
                f"{listed(group)} are collinear: each is a function of the rest, which can "
                "hide dependence. Leave one out."
            )


class Tester:
    """Tests on one sample. `test` chooses between "g2" and "chi2" for categories."""

    __test__ = False

    def __init__(self, sample: Sample, test: str = "auto", deadline: Deadline = NEVER) -> None:
        self.sample, self._deadline = sample, deadline
        self._categorical = np.array([column.levels > 0 for column in sample.columns])
        self._counting = "chi2" if test == "chi2" else "g2"
        if test in ("g2", "chi2") and not self._categorical.any():
            raise InputError(
                f"{TESTS[test]} tests categories, and every column holds numbers; "
                "declare the columns categorical, or let the test be chosen"
            )

    @cached_property
    def _gaussian(self) -> GaussianTests:
        return GaussianTests(self.sample)

    def many(self, queries: Queries) -> Outcomes:
        """Run a batch of tests that are given the same number of columns."""
        kinds = self._categorical[queries]
        counted, measured = kinds.all(1), ~kinds.any(1)
        found = np.empty((4, len(queries)))
        if counted.any():
            pearson = self._counting == "chi2"
            found[:, counted] = contingency_tests(
                self.sample, queries[counted], pearson, self._deadline
            )
        if measured.any():
            found[:, measured] = self._gaussian(queries[measured], self._deadline)
        if (mixed := ~(counted | measured)).any():
            found[:, mixed] = residual_tests(self.sample, queries[mixed], self._deadline)
        return Outcomes(*found)

    def one(self, x: int, y: int, given: Sequence[int] = ()) -> Outcome:
        """Test two columns given others, by their positions in the sample."""
        query = np.array([[x, y, *given]])
        statistic, df, _, p = (float(field[0]) for field in self.many(query))
        kinds = self._categorical[query]
        test = self._counting if kinds.all() else "residual" if kinds.any() else "fisher-z"
        if not isnan(p):
            return Outcome(test, statistic, None if test == "fisher-z" else round(df), p)
        if df:
            return Outcome(test, None, None, None, "too few rows")
        return Outcome(test, None, 0, None, f"no degrees of freedom: {self._fixed(x, y, given)}")

    def _fixed(self, x: int, y: int, given: Sequence[int]) -> str:
        names = self.sample.names
        if not given:
            return f"{spell(names[x])} and {spell(names[y])} vary together in no rows"
        # A column that cannot be tested against itself has no variation left.
        degrees = self.many(np.array([[x, x, *given], [y, y, *given]])).df
        fixed = [names[v] for v, df in zip((x, y), degrees, strict=True) if not df]
        what = listed(fixed) or f"{spell(names[x])} or {spell(names[y])} in each row"
        verb = "determines" if len(given) == 1 else "determine"
        return f"{listed(names[v] for v in given)} {verb} {what}"

    def report(self) -> Report:
        """Return how the table is read and tested."""
        sample = self.sample
        categorical = tuple(column.name for column in sample.columns if column.levels)
        numeric = tuple(column.name for column in sample.columns if not column.levels)
        used = {
            self._counting: categorical,
            "fisher-z": numeric,
            "residual": categorical and numeric,
        }
        return Report(
            sample.size,
            sample.counted_by is not None,
            tuple(test for test, columns in used.items() if columns),
            categorical,
            numeric,
            {column.name: column.missing for column in sample.columns if column.missing},
            sample.left_out,
            (*recodings(sample), *(self._gaussian.collinear() if numeric else ())),
            sample.counted_by,
        )
