"""A quick way to see that a few outcomes cannot all occur, without grounding their worlds.

The worlds are the cells of an array with one axis for each source. A cell holds the outcomes
that its world may still give, one bit for each.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from gdag.deadline import Deadline
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.problem import shared_sources

_MOST_OUTCOMES = 5
_MOST_WORLDS = 2**22
_GUESSES = 100


def plainly_infeasible(
    graph: MDAG, rows: Sequence[Outcome], seeds: Sequence[Outcome], deadline: Deadline
) -> bool:
    """Return True if a few guesses show that no model gives the seeds and only these rows.

    False proves nothing.
    """
    if (k := len(rows)) > _MOST_OUTCOMES:
        return False
    # If a node's sources are as in a world that gives one of a set of outcomes, it leaves these.
    leaves = {}
    for v in range(len(graph.names)):
        parents = [u for u, child in graph.arrows if child == v]
        beside = [2**k - 1] * k
        for (i, a), (j, b) in combinations(enumerate(rows), 2):
            if a[v] != b[v] and all(a[u] == b[u] for u in parents):
                beside[i] -= 1 << j
                beside[j] -= 1 << i
                leaves[v] = [0]
        for others in beside if v in leaves else ():
            leaves[v] += [earlier | others for earlier in leaves[v]]
    sources = shared_sources(graph.facets, leaves)
    sources += [(v,) for v in set(leaves).difference(*sources)]
    if not 1 < len(seeds) ** len(sources) <= _MOST_WORLDS:
        return False
    nodes = [
        (np.array(left, np.uint8), tuple(s for s, fed in enumerate(sources) if v not in fed))
        for v, left in leaves.items()
    ]
    start = np.full((len(seeds),) * len(sources), 2**k - 1, np.uint8)
    for i, seed in enumerate(seeds):
        start[(i,) * len(sources)] = 1 << rows.index(seed)
    pending, failures = [(start, 0)], np.zeros(start.size, int)
    for _ in range(_GUESSES):
        worlds, world = pending.pop()
        before = np.zeros_like(worlds)
        while worlds.all() and not np.array_equal(worlds, before):
            deadline.check()
            before = worlds
            for left, unseen in nodes:
                worlds = worlds & np.bitwise_and.reduce(left[worlds], unseen, keepdims=True)
        if worlds.all():
            # Split on a world where guesses have failed, or else on one with few outcomes left.
            counts = np.bitwise_count(worlds).ravel()
            world = int(((failures + 1) * (counts > 1) / counts).argmax())
            if counts[world] == 1:
                return False
            may, rest = int(worlds.flat[world]), worlds.copy()
            worlds.flat[world], rest.flat[world] = may & -may, may & (may - 1)
            pending += [(rest, world), (worlds, world)]
        elif pending:
            failures[world] += 1
        else:
            return True
    return False
