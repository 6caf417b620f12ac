"""Run a search's tests on a sample, none of the slow ones twice, with a count on show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.sample import Outcomes, Queries
from gdag.reasoner.data.statistics.screening import Screened
from gdag.reasoner.data.statistics.tester import Tester
from gdag.reasoner.discovery.skeleton import Given, Pair, all_tests

_REMEMBERED = 500_000
_ROWS_AT_ONCE = 10**8


class Measured:
    """A tester that counts its tests. A p-value below `plain` may come from part of the rows."""

    def __init__(self, tester: Tester, deadline: Deadline, plain: float = 0) -> None:
        self.tester, self.count, self._deadline = tester, 0, deadline
        columns = tester.sample.columns
        self._quick = not any(column.levels or column.missing for column in columns)
        self._many = Screened(tester, plain, deadline) if plain and not self._quick else tester.many
        self._step = 50_000 if self._quick else max(10, _ROWS_AT_ONCE // len(columns[0].values))
        self._known: dict[tuple[int, ...], list[float]] = {}
        self._show: Callable[[int, int], None] = lambda size, done: None

    def __call__(self, queries: Queries) -> Outcomes:
        if self._quick or not len(queries):
            return Outcomes(*self._run(queries))
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        ordered = np.hstack([np.sort(queries[:, :2]), queries[:, 2:]])
        keys = list(map(tuple, ordered.tolist()))
        if new := sorted(set(keys).difference(self._known)):
            self._known.update(zip(new, self._run(np.array(new)).T.tolist(), strict=True))
        return Outcomes(*np.array([self._known[key] for key in keys]).T)

    def untested(self) -> list[Pair]:
        """Return the pairs that cannot be tested even with nothing given."""
        pairs = np.transpose(np.triu_indices(len(self.tester.sample.columns), 1))
        p = (self.tester.many if self._quick else self)(pairs).p
        return [(x, y) for x, y in pairs[np.isnan(p)].tolist()]

    def every(self, depth: int | None) -> dict[tuple[Pair, Given], float]:
        """Return the p-value of each test that decides anything, given up to `depth` columns."""
        count = len(self.tester.sample.columns)
        found: dict[tuple[Pair, Given], float] = {}
        for size in range(count - 1)[: None if depth is None else depth + 1]:
            tests = [test for test in all_tests(count) if len(test[1]) == size]
            p = self(np.array([(*ends, *given) for ends, given in tests])).p.tolist()
            found.update(zip(tests, p, strict=True))
        return {test: value for test, value in found.items() if not np.isnan(value)}

    def _run(self, queries: Queries) -> np.ndarray:
        parts = [np.empty((4, 0))]
        for start in range(0, len(queries), self._step):
            self._deadline.check()
            parts.append(np.array(self._many(queries[start : start + self._step])))
            self.count += parts[-1].shape[1]
            self._show(queries.shape[1] - 2, parts[-1].shape[1])
        return np.hstack(parts)

    @contextmanager
    def progress(self, wanted: bool) -> Iterator[None]:
        """Show the count on standard error, once a run has lasted two seconds."""
        if not wanted:
            yield
            return
        from gdag.reasoner.core.progress import ProgressBar

        with ProgressBar(unit=" tests", unit_scale=True, delay=2, leave=False) as bar:

            def show(size: int, done: int) -> None:
                bar.set_description(f"given {size} variables", refresh=False)
                bar.update(done)

            self._show = show
            yield
