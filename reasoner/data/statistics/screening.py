"""Settle a plain dependence on part of a long table, to save a pass over all its rows."""

import numpy as np

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.additive import at_once
from gdag.reasoner.data.statistics.sample import Outcomes, Queries, Sample
from gdag.reasoner.data.statistics.tester import Tester

_SIZES = (5_000, 30_000, 180_000)


class Screened:
    """Conditional tests that stop at the first random part in which p is below `plain`.

    Each part adds at most `plain` to the chance of a false rejection, and only all the rows
    can find an independence.
    """

    def __init__(self, tester: Tester, plain: float, deadline: Deadline) -> None:
        sample = tester.sample
        self._tester, self._plain = tester, plain
        self._numeric = np.array([not column.levels for column in sample.columns])
        rows, rng = len(sample.columns[0].values), np.random.default_rng(0)
        sizes = [size for size in _SIZES if 4 * size <= rows and self._numeric.any()]
        if at_once(sample):
            sizes = []
        parts = (sample.part(np.sort(rng.choice(rows, size, replace=False))) for size in sizes)
        self._parts = [
            Tester(part, tester.test, deadline, plain) for part in parts if _varies(part)
        ]

    def __call__(self, queries: Queries) -> Outcomes:
        found, settled = np.empty((4, len(queries))), np.zeros(len(queries), bool)
        # Counting is quick anyway, and its far tail cannot be trusted in a sparse table.
        slow = self._numeric[queries].any(1) & (queries.shape[1] > 2)
        for part in self._parts:
            tried = slow & ~settled
            found[:, tried] = outcomes = part.many(queries[tried])
            settled[tried] = outcomes.p < self._plain
        found[:, ~settled] = self._tester.many(queries[~settled])
        return Outcomes(*found)


def _varies(sample: Sample) -> bool:
    known = (column.values[column.present] for column in sample.columns if not column.levels)
    return all((values != values[:1]).any() for values in known)
