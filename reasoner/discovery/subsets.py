"""Test pairs given subsets of their pools of candidates, many tests to a batch."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, count
from math import comb

import numpy as np
from numpy.typing import NDArray

from gdag.reasoner.data.statistics.sample import Floats, Queries

Masks = NDArray[np.bool_]

MAX_SETS = 4_000
"""The most sets of one size that are drawn from one pool."""

_ALLOWANCES = (MAX_SETS, 500, 60)
_TOTAL = 100_000
_BATCH = 2**18


def allowance(widths: NDArray[np.intp], size: int) -> int:
    """Return how many sets of this size each pool may offer: fewer, if many pools are large."""
    if size < 2:
        return MAX_SETS
    wanted = [(comb(width, size), n) for width, n in enumerate(np.bincount(widths).tolist()) if n]
    room = max(_TOTAL, _ALLOWANCES[-1] * len(widths))
    return next(most for most in _ALLOWANCES if sum(min(w, most) * n for w, n in wanted) <= room)


class Subsets:
    """The subsets of one size of each pair's pool, those of its strongest members first.

    A pool with more than `most` subsets loses its weakest members, and is marked in `cut`.
    """

    def __init__(self, ends: Queries, pools: Masks, size: int, most: int, strength: Floats) -> None:
        self._ends = ends
        self._table, counts = _table(size, most)
        room = len(counts) - 1
        scores = np.where(pools, np.minimum(strength[ends[:, 0]], strength[ends[:, 1]]), -1)
        self._members = np.argsort(-scores, axis=1, kind="stable")[:, : room + 1]
        widths = pools.sum(1)
        self.cut: Masks = (widths > room) & (size > 0)
        if self.cut.any():
            # Members that tie at the boundary all go, so that their order cannot matter.
            ranked = np.take_along_axis(scores, self._members, 1)
            widths = (ranked > ranked[:, -1:]).sum(1)
        self._counts = counts[np.minimum(widths, room)]

    def batches(
        self, wanted: Masks, start: int = 0, stop: int = MAX_SETS
    ) -> Iterator[tuple[NDArray[np.intp], Queries]]:
        """Yield the wanted pools' subsets of ranks `start` to `stop`, with each one's pool."""
        counts = np.where(wanted, np.clip(self._counts, start, stop) - start, 0)
        ends = np.cumsum(counts)
        for first in range(0, int(counts.sum()), _BATCH):
            numbers = np.arange(first, min(first + _BATCH, ends[-1]))
            pool = np.searchsorted(ends, numbers, side="right")
            ranks = numbers - (ends - counts)[pool] + start
            given = self._members[pool[:, None], self._table[ranks]]
            yield pool, np.hstack([self._ends[pool], np.sort(given, axis=1)])


@lru_cache(maxsize=32)
def _table(size: int, most: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return subsets of 0, 1, 2, …, and for each n how many lie below n. Those come first."""
    room = next(n for n in count(size) if not size or comb(n + 1, size) > most)
    subsets = list(combinations(range(room - 1, -1, -1), size))[::-1]
    return np.array(subsets, np.intp), np.array([comb(n, size) for n in range(room + 1)])
