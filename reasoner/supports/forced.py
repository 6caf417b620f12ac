"""Name the outcome that a conflict forces, for a reader. No verdict rests on this."""

from collections.abc import Sequence
from itertools import product

from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.mdag import MDAG

_MOST_CELLS = 50_000


def forced_outcome(
    graph: MDAG, rows: Sequence[Outcome], conflict: Sequence[Outcome]
) -> dict[str, int | str] | None:
    """Return values that no row has, yet a world must give if the others stay among the rows.

    Outcome i of the conflict arises where every source is i, and the other worlds mix those.
    None means that the argument needs cases, or too many worlds.

    >>> triangle = MDAG.of("ABC", [], [(0, 1), (0, 2), (1, 2)])
    >>> forced_outcome(triangle, [(0, 0, 0), (1, 1, 1)], [(0, 0, 0), (1, 1, 1)])
    {'A': 0, 'B': 0, 'C': 1}
    """
    order = [v for v in graph.dag.order if v in graph.dag.observed]
    sources = [*graph.facets, *((v,) for v in set(order).difference(*graph.facets))]
    if len(conflict) ** len(sources) * len(rows) > _MOST_CELLS:
        return None
    parents = {v: [u for u, child in graph.arrows if child == v] for v in order}
    reads = {v: [s for s, fed in enumerate(sources) if v in fed] for v in order}

    def inputs(v: int, world: Sequence[int], row: Sequence[object]) -> tuple[object, ...]:
        return v, *(world[s] for s in reads[v]), *(row[u] for u in parents[v])

    responses = {
        inputs(v, [i] * len(sources), row): row[v] for i, row in enumerate(conflict) for v in order
    }
    known = 0
    while known < (known := len(responses)):
        for world in product(range(len(conflict)), repeat=len(sources)):
            shown: list[int | str | None] = [None] * len(order)
            for v in order:
                shown[v] = responses.get(inputs(v, world, shown))
            left = [row for row in rows if all(shown[v] in (None, row[v]) for v in order)]
            if not left:
                return {graph.names[v]: x for v, x in enumerate(shown) if x is not None}
            for v in order:
                if len({(inputs(v, world, row), row[v]) for row in left}) == 1:
                    responses[inputs(v, world, left[0])] = left[0][v]
    return None
