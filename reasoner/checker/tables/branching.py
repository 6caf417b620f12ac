"""A tree of boxes, in each of which all models obey an inequality that the table breaks.

The `side` lists variables that read one source and no other. Its strategy j has a weight r(j),
and the boxes cover all such weights. The variables that do not read that source have a strategy
i, which is independent of j. If M(i, j) is the best that the remaining variables can make of a sum
of events, then no model does better than the greatest Σ r(j) M(i, j) with r in the box.
"""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdag.errors import TooLarge
from gdag.reasoner.checker.factors import Factors, read_assignment
from gdag.reasoner.checker.observations import LEVEL, Observations
from gdag.reasoner.checker.polynomials import Polynomial, Variables, least_value
from gdag.reasoner.checker.reading import field, items, require

IN_C = False

UNIT = 2**20
_MAX_ENTRIES = 2**23


def check(data: Observations, certificate: Mapping[str, Any]) -> None:
    variables, factors = Variables(data, certificate), Factors(data, LEVEL)
    occurs = _occurrences(variables, items(certificate, "side", dict))
    count = occurs.shape[1]
    pending = [([0] * count, [UNIT] * count)]
    for step in field(certificate, "tree", list):
        data.graph.deadline.check()
        require(pending, "the tree goes on after its last box")
        low, high = pending.pop()
        if type(step) is int:
            require(0 <= step < count, "the tree halves a weight that there is not")
            middle = [(low[step] + high[step]) // 2]
            pending.append((low[:step] + middle + low[step + 1 :], high))
            pending.append((low, high[:step] + middle + high[step + 1 :]))
        elif sum(low) <= UNIT <= sum(high):
            shaped = type(step) is list and len(step) == len(variables.events)
            small = shaped and all(type(c) is int and abs(c) < 2**32 for c in step)
            require(small, "a leaf needs a whole coefficient for each event")
            scores = (occurs @ np.array(step, np.int64)).max(2).tolist()
            most = max(_best_mean(row, low, high) for row in scores)
            terms = Polynomial()
            for event, weight in zip(variables.events, step, strict=True):
                terms[event,] += weight
            require(least_value(terms, factors) * UNIT > most, "a box may hold a classical model")
    require(not pending, "the tree leaves a box open")


def _occurrences(variables: Variables, side: list[dict[str, Any]]) -> NDArray[np.int64]:
    """Return whether each event occurs, by the strategies i, j and those of the rest."""
    data, copies = variables.data, (0,) * len(variables.sources)
    orders, own = {}, set()
    for entry in side:
        v = data.graph.node(entry.get("node"))
        _, at = read_assignment(data, field(entry, "given", dict))
        shown = [read_assignment(data, {entry["node"]: x})[1] for x in field(entry, "values", list)]
        require(
            sorted(shown) == sorted(data.codes[v].values()), "a side must list every value once"
        )
        orders[variables.variable(v, at, copies)] = [variables.position(v, code) for code in shown]
        own.add(tuple(variables.fed[v]))
    require(len(orders) == len(side), "a side lists a variable twice")
    require(len(own) == 1 and len(source := own.pop()) == 1, "a side must read just one source")
    events = [variables.place(event, copies)[0] for event in variables.events]
    far = [x for (v, _, _), x in variables.keys.items() if source[0] not in variables.fed[v]]
    rest = [x for x in variables.keys.values() if x not in orders and x not in far]
    groups, sizes = (far, list(orders), rest), variables.sizes
    if len(sizes) > 30 or prod(sizes) * max(len(events), 1) > _MAX_ENTRIES:
        raise TooLarge(f"the checker takes up to {_MAX_ENTRIES:,} pairs of an event and a strategy")
    listed = [x for group in groups for x in group]
    grid = np.indices([sizes[x] for x in listed]).reshape(len(listed), prod(sizes))
    values = dict(zip(listed, grid, strict=True))
    values |= {x: np.array(order)[values[x]] for x, order in orders.items()}
    occurs = np.ones((grid.shape[1], len(events)), np.int64)
    for k, event in enumerate(events):
        for x, position in event.items():
            occurs[:, k] *= values[x] == position
    return occurs.reshape(*(prod(sizes[x] for x in group) for group in groups), len(events))


def _best_mean(scores: list[int], low: list[int], high: list[int]) -> int:
    """Return the greatest weighted sum of the scores, for weights in a box that sum to UNIT."""
    total, free = sum(map(int.__mul__, scores, low)), UNIT - sum(low)
    for score, least, most in sorted(zip(scores, low, high, strict=True), reverse=True):
        extra = min(free, most - least)
        total, free = total + score * extra, free - extra
    return total
