"""Look for tables that settle the graphs in a file, and print each as `known_tables.lp` holds it.

    gdag census --observed 5 --list undecided --json > unknown.json
    python -m benchmarks.tables unknown.json --minutes 60 >> found.lp

A table for a graph serves all inside it, so only the minimal graphs are searched. The complete
searches get two thirds of the time, and the walk the rest.
The checker confirms each table that is printed.
"""

import argparse
import json
import math
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import gdag
from benchmarks.tables.graphs import embeddings, is_inside, minimal, one_step_smaller, size
from benchmarks.tables.table import Table, find_marked, known_tables
from benchmarks.tables.walk import Labeller, hybrids, walk
from gdag.asp import children
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import Undecided
from gdag.reasoner.criteria.kinds.levelled_table import as_items
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.ordered import find_ordered_support, sources_of

Shape = tuple[tuple[int, ...], tuple[int, ...]]
"""The level of each row, and the rows that have a mark."""

# Each shape, with roughly what its search costs for each hybrid.
SHAPES: dict[Shape, int] = {
    ((0, 1, 2, 2), (2, 3)): 1,
    ((0, 1, 2, 3, 4), ()): 1,
    ((0, 1, 1, 1), (1, 2, 3)): 4,
    ((0, 1, 2, 2), (1, 2, 3)): 8,
    ((0, 1, 1, 2), (1, 2, 3)): 12,
    ((0, 1, 2, 3), (1, 2, 3)): 12,
    ((0, 1, 2, 3, 3), (3, 4)): 20,
    ((0, 1, 2, 3, 4, 5), ()): 10,
    ((0, 1, 2, 2, 2, 2), ()): 30,
    ((0, 1, 2, 2, 2), (2, 3, 4)): 30,
    ((0, 1, 1, 1, 1), (1, 2, 3, 4)): 60,
}
_SECONDS = 40
_WALK_SECONDS = 15
_WALK_SHARE = 1 / 3


class Budget(Deadline):
    """Some CPU seconds, which mean the same on a busy machine, before the run's end."""

    def __init__(self, seconds: float, end: Deadline) -> None:
        super().__init__(end.remaining)
        self._spent_at = time.process_time() + seconds

    def check(self) -> None:
        super().check()
        if time.process_time() > self._spent_at:
            raise OutOfTime


class Campaign:
    """The graphs that remain, the tables so far, and what has been tried."""

    def __init__(self, graphs: Sequence[MDAG], seed: int, deadline: Deadline) -> None:
        self.tables, self.rng, self.deadline = list(known_tables()), random.Random(seed), deadline
        self.left = [g for g in graphs if not any(is_inside(g, h) for h, _ in self.tables)]
        self.smallest = minimal(self.left)
        self.searched: set[tuple[MDAG, Shape]] = set()
        self.walks: Counter[MDAG] = Counter()

    def search(self) -> None:
        """Run the cheapest complete search that has not been tried."""
        untried = [(g, s) for g in self.smallest for s in SHAPES if (g, s) not in self.searched]
        if not untried:
            self.wander()
            return
        graph, shape = job = min(
            untried, key=lambda job: SHAPES[job[1]] * len(job[1][0]) ** len(sources_of(job[0]))
        )
        self.searched.add(job)
        deadline = Budget(_SECONDS, self.deadline)
        try:
            if shape != (tuple(range(len(shape[0]))), ()):
                table = find_marked(graph, *shape, deadline)
            else:
                rows = find_ordered_support(graph.dag, len(shape[0]), deadline)
                table = Table(tuple(rows), tuple(range(len(rows)))) if rows else None
        except Undecided:
            _log("unfinished", shape, graph)
            return
        _log("found" if table else "none", shape, graph)
        if table:
            self.add(graph, table)

    def wander(self) -> None:
        """Walk on one of the graphs that have had the fewest walks for their size."""
        graph = min(self.smallest, key=lambda g: (self.walks[g] + 1) ** 2 * 2 ** len(g.facets))
        self.walks[graph] += 1
        if not (starts := list(self._starts(graph))):
            _log("no start", "walk", graph)
            return
        try:
            table = walk(
                graph, self.rng.choice(starts), self.rng, Budget(_WALK_SECONDS, self.deadline)
            )
        except Undecided:
            _log("unfinished", "walk", graph)
        else:
            _log("found", "walk", graph)
            self.add(graph, table)

    def _starts(self, graph: MDAG) -> Iterator[Table]:
        for smaller in one_step_smaller(graph):
            for listed, table in self.tables:
                if hybrids(table, graph) <= 8_000:
                    yield from (_columns(table, new) for new in embeddings(smaller, listed))

    def add(self, graph: MDAG, table: Table) -> None:
        """Print the table with the largest graphs that it settles, from this one upwards."""
        labeller = Labeller(Budget(_SECONDS, self.deadline))
        reached, seen = [(graph, table)], {graph}
        with suppress(Undecided):
            for g, t in reached:
                for larger in (h for h in self.left if size(h) == size(g) + 1 and h not in seen):
                    for new in embeddings(g, larger):
                        moved = _columns(t, [new.index(v) for v in range(len(new))])
                        if hybrids(t, larger) <= 20_000 and labeller.settles(moved, larger):
                            seen.add(larger)
                            reached.append((larger, moved))
                            break
        for g, t in reversed(reached):
            if g in self.left:
                t.confirm(g)
                self.tables.append((g, t))
                self.left = [h for h in self.left if not is_inside(h, g)]
                print(f"known_table({len(self.tables)}, {as_items(t.body(g))}).", flush=True)
        self.smallest = minimal(self.left)
        _log("left", len(self.left), graph)


def _columns(table: Table, order: Sequence[int]) -> Table:
    return Table(tuple(tuple(row[c] for c in order) for row in table.rows), table.levels)


def _log(outcome: str, what: object, graph: MDAG) -> None:
    sets = (" ".join("".join(map(str, s)) for s in some) for some in (graph.arrows, graph.facets))
    print(f"{time.process_time():.0f} CPU s", outcome, what, *sets, sep=" | ", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tables", description=__doc__)
    parser.add_argument("graphs", type=Path, help="a census's JSON, which lists graphs")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    listed = json.loads(args.graphs.read_text(encoding="utf-8"))["undecided"]
    deadline = Deadline(60 * args.minutes)
    campaign = Campaign([mdag(gdag.parse(text).dag) for text in listed], args.seed, deadline)
    children.QUICK = math.inf  # type: ignore[assignment]  # Stay in one process.
    walked = 0.0
    while campaign.left and deadline.remaining:
        start = time.process_time()
        if walked + _WALK_SECONDS < _WALK_SHARE * start:
            campaign.wander()
            walked += time.process_time() - start
        else:
            campaign.search()
    print(f"{len(campaign.left)} left, {time.process_time():.0f} CPU s", file=sys.stderr)


if __name__ == "__main__":
    main()
