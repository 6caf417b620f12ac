"""Maximise a sum of tables exactly, one variable at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from math import prod

import numpy as np

from gdag.deadline import Deadline
from gdag.errors import TooLarge
from gdag.reasoner.linear.arrays import Integers, Reals

MAX_TABLE = 2**23
"""The most entries that a table may reach on the way."""

Tables = dict[tuple[int, ...], Reals]
"""Arrays with an axis for each of some variables, which are in increasing order."""


def elimination_order(scopes: Iterable[Sequence[int]], sizes: Sequence[int]) -> list[int]:
    """Return an order in which each step makes the smallest table that it can."""
    near = defaultdict[int, set[int]](set)
    for scope in scopes:
        for x in scope:
            near[x].update(scope)

    def width(x: int) -> tuple[int, int]:
        return prod([sizes[y] for y in near[x]]), x

    order, queue = [], list(map(width, near))
    heapify(queue)
    while queue:
        entries, x = heappop(queue)
        if x not in near or (entries, x) != width(x):
            continue
        if entries > MAX_TABLE:
            raise TooLarge(f"the best strategy needs a table past {MAX_TABLE:,} entries")
        order.append(x)
        others = near.pop(x) - {x}
        for y in others:
            near[y] = (near[y] | others) - {x}
            heappush(queue, width(y))
    return order


def maximise(
    tables: Tables, order: Sequence[int], sizes: Sequence[int], deadline: Deadline
) -> tuple[float, Integers]:
    """Return the maximum, and values that reach it. Whole numbers below 2^53 stay exact."""
    rank = {x: i for i, x in enumerate(order)}
    buckets: list[Tables] = [{} for _ in range(len(order) + 1)]

    def put(scope: tuple[int, ...], table: Reals) -> None:
        bucket = buckets[min([rank[x] for x in scope], default=-1)]
        bucket[scope] = bucket[scope] + table if scope in bucket else table

    for scope, table in tables.items():
        put(scope, table)
    for x, bucket in zip(order, buckets, strict=False):
        if not bucket:
            continue
        deadline.check()
        rest = tuple(sorted({y for scope in bucket for y in scope} - {x}))
        # NumPy is quick where the leading axes are the new ones, so the last variables go first.
        total = None
        for scope in sorted(bucket, key=lambda s: (len(s), [-y for y in s if y != x])):
            shape = [sizes[x], *(sizes[y] if y in scope else 1 for y in rest)]
            table = np.moveaxis(bucket[scope], scope.index(x), 0).reshape(shape)
            total = table if total is None else total + table
        put(rest, np.max(total, 0))  # type: ignore[arg-type]
    values = np.zeros(len(sizes), np.int64)
    for x, bucket in zip(order[::-1], buckets[-2::-1], strict=True):
        lines = (
            t[tuple([slice(None) if y == x else values[y] for y in s])] for s, t in bucket.items()
        )
        values[x] = np.argmax(sum(lines))
    return float(buckets[-1].get((), 0)), values
