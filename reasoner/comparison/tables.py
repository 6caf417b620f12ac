"""The stored supports that tell graphs on four nodes apart.

`tables.txt` has one support to a line, shortest first, with one digit for each node.
`tables.npz` lists for each the minimal mDAGs that produce it, and `benchmarks/comparison/index.py`
rebuilds it. It only says which support is worth trying: a model and a conflict are then searched
for afresh, and checked.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gdag.dsl.dag import topological_order
from gdag.reasoner.comparison.ordered import read_tables
from gdag.reasoner.core.nodes import members, node_set, subsets
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.problem import shared_sources

NODES = 4
ORDERS = tuple(permutations(range(NODES)))
FOLDER = Path(__file__).parent


@cache
def stored_tables() -> Sequence[Sequence[Outcome]]:
    """Return the supports."""
    return read_tables(FOLDER / "tables.txt")


def features(graph: MDAG, order: Sequence[int] = ORDERS[0]) -> int:
    """Return a set with a bit for each face and each arrow, once node v is numbered `order[v]`.

    One graph lies inside another exactly when its set does.
    """
    facets = [node_set(order[v] for v in facet) for facet in graph.facets]
    faces = {face for facet in facets for face in subsets(facet) if face.bit_count() > 1}
    arrows = [2**NODES + NODES * order[u] + order[v] for u, v in graph.arrows]
    return node_set([*faces, *arrows])


def with_features(present: int) -> MDAG:
    """Undo `features`."""
    arrows = [divmod(bit, NODES) for bit in members(present >> 2**NODES)]
    faces = [members(face) for face in members(present % 2**2**NODES)]
    return MDAG.of("ABCD", arrows, shared_sources(faces, range(NODES)))


def extreme(present: int, table: int) -> int:
    """Return the features of a graph that settles this one and many more, for one table.

    That is a minimal graph inside it, if it should produce the table. Otherwise it is the graph
    with as many more arrows as still should not.
    """
    minimal, starts = producers()
    ours = np.split(minimal, starts[1:])[table]
    if inside := ours[ours & ~np.uint32(present) == 0].tolist():
        return int(min(inside, key=lambda other: len(with_features(other).facets)))
    for u, v in permutations(range(NODES), 2):
        larger = present | 1 << 2**NODES + NODES * u + v
        acyclic = len(topological_order(NODES, with_features(larger).arrows)) == NODES
        if acyclic and (ours & ~np.uint32(larger)).all():
            present = larger
    return present


def produced(graph: MDAG) -> NDArray[np.bool_]:
    """Return, by table and by order of its columns, whether a graph should produce it."""
    return np.stack([_produced(features(graph, order)) for order in ORDERS], axis=1)


def separating(g: MDAG, h: MDAG) -> Iterator[list[Outcome]]:
    """Yield supports that H should produce and G should not, shortest first."""
    for table, order in np.argwhere(produced(h) & ~produced(g)):
        yield arranged(table, order, len(g.names))


def arranged(table: int, order: int, nodes: int) -> list[Outcome]:
    """Return a support with its columns in one of the `ORDERS`, on the first few nodes."""
    columns = ORDERS[order][:nodes]
    return sorted({tuple(row[c] for c in columns) for row in stored_tables()[table]})


@lru_cache(maxsize=2**16)
def _produced(present: int) -> NDArray[np.bool_]:
    minimal, starts = producers()
    return np.logical_not(np.minimum.reduceat(minimal & ~np.uint32(present), starts))


@cache
def producers() -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """Return the `features` of all the minimal graphs, and where those of each table start."""
    with np.load(FOLDER / "tables.npz") as stored:
        return stored["graphs"][np.cumsum(stored["steps"], dtype=np.uint16)], stored["starts"]
