"""Choose the test that suits each query's columns, and say what was done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import NEVER, Deadline
from gdag.dsl.names import listed, spell
from gdag.errors import InputError
from gdag.reasoner.data.statistics.additive import Additive
from gdag.reasoner.data.statistics.categorical import contingency_tests, recodings
from gdag.reasoner.data.statistics.gaussian import GaussianTests
from gdag.reasoner.data.statistics.joint import SHORT, JointEffects
from gdag.reasoner.data.statistics.linearity import Linearity
from gdag.reasoner.data.statistics.residual import one_thread, residual_tests
from gdag.reasoner.data.statistics.sample import Floats, Outcomes, Queries, Sample
from gdag.reasoner.data.statistics.tails import normal_tails

TESTS = {"g2": "G²", "chi2": "chi-square", "fisher-z": "Fisher's z", "residual": "residual"}
_DESCRIPTIONS = TESTS | {"residual": "the covariance left after regression"}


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
        tests = " and ".join(_DESCRIPTIONS[test] for test in self.tests)
        if self.categorical and self.numeric:
            kinds = f", with categories in {listed(self.categorical)} and numbers in the rest"
        else:
            kinds = " of numbers" if self.numeric else " of categories"
        yield f"Data: {rows}{kinds}" + (f", tested by {tests}." if tests else ".")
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
    """Tests on one sample. `test` chooses between "g2" and "chi2", or imposes "fisher-z".

    A search, at the level `search`, runs very many tests and takes each that does not reject for
    an independence. So it uses quicker tests where it can, and declines those with little power.
    """

    __test__ = False

    def __init__(
        self, sample: Sample, test: str = "auto", deadline: Deadline = NEVER, search: float = 0
    ) -> None:
        self.sample, self.test, self._deadline, self._search = sample, test, deadline, search
        self._categorical = np.array([column.levels > 0 for column in sample.columns])
        self._counting = "chi2" if test == "chi2" else "g2"
        self._used: set[str] = set()
        if test in ("g2", "chi2") and not self._categorical.any():
            raise InputError(
                f"{TESTS[test]} tests categories, and every column holds numbers; "
                "declare the columns categorical, or let the test be chosen"
            )

    @cached_property
    def _gaussian(self) -> GaussianTests:
        return GaussianTests(self.sample)

    @cached_property
    def _linearity(self) -> Linearity:
        with one_thread():
            return Linearity(self.sample, self._deadline)

    @cached_property
    def _additive(self) -> Additive:
        return Additive(self.sample, self._linearity.codes, self._search, self._deadline)

    @cached_property
    def _joint(self) -> dict[bool, JointEffects]:
        return {fit: JointEffects(self.sample, fit, self._deadline) for fit in (False, True)}

    def choose(self, queries: Queries) -> dict[str, NDArray[np.bool_]]:
        """Return which queries get each test."""
        kinds = self._categorical[queries]
        counted, linear = np.asarray(kinds.all(1)), np.zeros(len(queries), bool)
        if self.test == "fisher-z" or self._search:
            linear[:] = ~kinds.any(1)
            if self.test != "fisher-z" and linear.any():
                linear &= self._linearity.fits(queries)
        return {self._counting: counted, "fisher-z": linear, "residual": ~(counted | linear)}

    def many(self, queries: Queries) -> Outcomes:
        """Run a batch of tests that are given the same number of columns."""
        found = np.empty((4, len(queries)))
        for test, chosen in self.choose(queries).items():
            if chosen.any():
                self._used.add(test)
                found[:, chosen] = self._run(test, queries[chosen])
        return Outcomes(*found)

    def _run(self, test: str, queries: Queries) -> Outcomes:
        if self.test == test == "fisher-z":
            return self._gaussian(queries, self._deadline)
        search, linear = self._search, test == "fisher-z"
        if test == self._counting:
            return contingency_tests(self.sample, queries, test == "chi2", search, self._deadline)
        with one_thread():
            if linear:
                found = np.array(self._gaussian(queries, self._deadline))
            else:
                found = self._additive(queries) if search else np.full((4, len(queries)), np.nan)
            left = self._doubtful(queries, found, linear)
            if not linear:
                left |= np.isnan(found[0])
            if left.any():
                self._used.add("residual")
                found[:, left] = residual_tests(
                    self.sample, queries[left], bool(search), self._deadline
                )
        return Outcomes(*found)

    def _doubtful(self, queries: Queries, found: Floats, linear: bool) -> NDArray[np.bool_]:
        """Return which quick tests reject by no more than a joint effect could explain."""
        doubtful = np.zeros(len(queries), bool)
        if not self._search or queries.shape[1] - 2 < (1 if self.sample.size < SHORT else 2):
            return doubtful
        statistic, _, rows, p = found
        exempt = self._categorical[queries].any(1) | self._linearity.normal[queries[:, :2]].any(1)
        if len(at := np.flatnonzero((p < self._search) & ~exempt)):
            deviate = np.abs(statistic[at]) if linear else np.sqrt(statistic[at])
            shift = self._joint[linear].correlations(queries[at]) * np.sqrt(rows[at])
            doubtful[at] = (shift > 0) & (
                normal_tails(np.maximum(deviate - shift, 0)) >= self._search
            )
        return doubtful

    def one(self, x: int, y: int, given: Sequence[int] = ()) -> Outcome:
        """Test two columns given others, by their positions in the sample."""
        query = np.array([[x, y, *given]])
        statistic, df, _, p = (float(field[0]) for field in self.many(query))
        test = next(name for name, chosen in self.choose(query).items() if chosen[0])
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
        return Report(
            sample.size,
            sample.counted_by is not None,
            tuple(test for test in TESTS if test in self._used),
            categorical,
            numeric,
            {column.name: column.missing for column in sample.columns if column.missing},
            sample.left_out,
            (*recodings(sample), *(self._gaussian.collinear() if numeric else ())),
            sample.counted_by,
        )
