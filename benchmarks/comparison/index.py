"""Rebuild the index of the stored tables: `python -m benchmarks.comparison.index LINE...`.

Give the lines of `tables.txt`, counted from 1, that are new or have changed. The others keep their
entries. A table takes from seconds to many minutes.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from gdag.deadline import Deadline
from gdag.errors import Undecided
from gdag.reasoner.comparison import tables
from gdag.reasoner.comparison.classes import ordered_mdags
from gdag.reasoner.supports.problem import Problem
from gdag.reasoner.supports.worlds import Conflict, decide

_PER_GRAPH = 10.0


@cache
def _labelled() -> np.ndarray:
    graphs = ordered_mdags(tables.NODES)
    every = {tables.features(graph, order) for graph in graphs for order in tables.ORDERS}
    return np.array(sorted(every, key=lambda g: (g.bit_count(), g)), np.uint32)


def minimal_producers(rows: Sequence[tuple[int, ...]]) -> list[int]:
    """Return the `features` of the minimal graphs in which the rows are not shown to conflict."""

    @cache
    def fails(present: int) -> bool:
        graph, deadline = tables.with_features(present), Deadline(_PER_GRAPH)
        with suppress(Undecided):
            return isinstance(decide(Problem(graph.dag, graph, rows, deadline), deadline), Conflict)
        return False

    minimal, undecided = [], _labelled()
    while len(undecided):
        # All that lies inside the smallest undecided graph fails.
        graph = undecided[0]
        if not fails(int(graph)):
            minimal.append(int(graph))
            undecided = undecided[graph & ~undecided != 0]
            continue
        for larger in undecided[graph & ~undecided == 0]:
            if (larger ^ graph).bit_count() == 1 and not graph & ~larger and fails(int(larger)):
                graph = larger
        undecided = undecided[undecided & ~graph != 0]
    return sorted(minimal)


def stored() -> list[list[int]]:
    """Return the index as it stands."""
    minimal, starts = tables.producers()
    return [sorted(part.tolist()) for part in np.split(minimal, starts[1:])]


def store(index: Sequence[Sequence[int]]) -> None:
    """Write the index. Numbering the graphs by their frequency makes the steps small."""
    uses = Counter(graph for graphs in index for graph in graphs)
    number = {graph: i for i, graph in enumerate(sorted(uses, key=lambda g: (-uses[g], g)))}
    entries = np.concatenate([sorted(map(number.get, graphs)) for graphs in index]).astype(
        np.uint16
    )
    np.savez_compressed(
        tables.FOLDER / "tables.npz",
        graphs=np.array(list(number), np.uint32),
        steps=np.diff(entries, prepend=np.uint16(0)),
        starts=np.cumsum([0, *map(len, index[:-1])]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=int, nargs="+", metavar="LINE")
    changed, index = parser.parse_args().lines, stored()
    store(
        [
            minimal_producers(rows) if line in changed or line > len(index) else index[line - 1]
            for line, rows in enumerate(tables.stored_tables(), 1)
        ]
    )


if __name__ == "__main__":
    main()
